// The least of the game's class that the manual's integration stands on.

type Triple = [number, number, number];

interface Flag {
  type: 'solid' | 'horizontal_stripes' | 'vertical_stripes' | 'cross' | 'diagonal' | 'quartered';
  background: Triple;
  accent: Triple;
  detail?: Triple;
}

type Government =
  | 'monarchy'
  | 'republic'
  | 'democracy'
  | 'theocracy'
  | 'empire'
  | 'tribal'
  | 'oligarchy'
  | 'dictatorship';

interface Personality {
  aggression: number;
  expansionism: number;
  diplomacy: number;
  mercantilism: number;
  militarism: number;
}

interface Stats {
  population: number;
  military: number;
  economy: number;
  diplomacy: number;
}

export class Nation {
  declare id: string;
  declare name: string;
  declare color: Triple;
  declare flag: Flag;
  declare founded: number;
  declare government: Government;
  declare personality: Personality;
  declare capital: number;
  declare stats: Stats;
  provinces = new Set<number>();

  constructor(data: Omit<Nation, 'provinces' | 'claim'> & { provinces?: Set<number> }) {
    Object.assign(this, data);
  }

  claim(tile: number): void {
    this.provinces.add(tile);
  }
}
