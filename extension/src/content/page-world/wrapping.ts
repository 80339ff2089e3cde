/** Wraps one of the page's functions until a signal aborts. */

// biome-ignore lint/suspicious/noExplicitAny: it wraps functions of every signature
type Method = (...parts: any[]) => any;

/** Wrap `owner[name]`. `wrapper` gets the original, bound to its `this`. The function keeps its name and text. */
export function wrap<Owner extends object>(
  owner: Owner,
  name: keyof Owner & string,
  signal: AbortSignal,
  // biome-ignore lint/suspicious/noExplicitAny: as above
  wrapper: (original: Method, parts: any[], self: Owner) => unknown,
): void {
  const original = owner[name] as Method;
  const wrapped = new Proxy(original, {
    // The page may have kept the wrapped function, or wrapped it again.
    apply: (_, self, parts) =>
      signal.aborted ? original.apply(self, parts) : wrapper(original.bind(self), parts, self),
  });
  Reflect.set(owner, name, wrapped);
  signal.addEventListener("abort", () => owner[name] === wrapped && Reflect.set(owner, name, original));
}
