// The least of the game's class that the manual's integration stands on.

export interface WorldMapData {
  width: number;
  height: number;
  seaLevel: number;
  elevation: Float32Array;
  temperature: Float32Array;
  humidity: Float32Array;
  biomeIds: Uint8Array;
  riverMask: Uint8Array;
  resourceType: Uint8Array;
  resourceDensity: Uint8Array;
  ownership: Uint8Array;
}

export class WorldMap {
  declare readonly width: number;
  declare readonly height: number;
  declare readonly seaLevel: number;
  declare readonly elevation: Float32Array;
  declare readonly temperature: Float32Array;
  declare readonly humidity: Float32Array;
  declare readonly biomeIds: Uint8Array;
  declare readonly riverMask: Uint8Array;
  declare readonly resourceType: Uint8Array;
  declare readonly resourceDensity: Uint8Array;
  declare readonly ownership: Uint8Array;

  constructor(data: WorldMapData) {
    Object.assign(this, data);
  }
}
