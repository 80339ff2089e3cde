/** Wait for a time. A negative one counts as 0, since a timer's 32-bit overflow could turn it into weeks. */
export const sleep = (milliseconds: number): Promise<undefined> =>
  new Promise((resolve) => setTimeout(resolve, Math.max(milliseconds, 0)));

/** Return the work's result, or undefined if it fails or times out, as a call into a page with a dialog open does. */
export function withTimeout<T>(milliseconds: number, work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work.catch(() => undefined), sleep(milliseconds)]);
}

/** Return a function that runs the work given to it one piece at a time, in order. */
export function serialQueue(): <T>(work: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
