// The page's one line of messages, and the jobs that write it.

export const $ = (id) => document.getElementById(id);

let queue = Promise.resolve();

/** Runs one job at a time, and shows what it returns or why it failed. */
export function act(doing, job) {
  queue = queue.then(async () => {
    report(`${doing}…`);
    document.body.ariaBusy = 'true';
    await job().then(report, (error) => report(error.message, 'failed'));
    document.body.ariaBusy = 'false';
  });
}

export function report(textContent, className = '') {
  Object.assign($('status'), { textContent, className });
}
