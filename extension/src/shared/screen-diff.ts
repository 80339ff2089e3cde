import type { Changes, Element, Screen } from "./protocol";

/** Remembers the last screen that the server has, so that the next can be sent as a diff against it. */
export class ScreenDiffer {
  private base?: { stream: string; id: string; indexByKey: Map<string, number> };

  /** Build a screen's body for `stream`, the recording or run. Call `sent` once the server has accepted it. */
  prepare(
    stream: string,
    id: string,
    screen: Screen,
  ): { body: { screen: Screen; changes?: Changes }; sent(): void } {
    const elements = screen.elements ?? [];
    const keys = elements.map((element) => JSON.stringify(element));
    const sent = () => {
      this.base = { stream, id, indexByKey: new Map(keys.map((key, baseIndex) => [key, baseIndex])) };
    };
    if (this.base?.stream !== stream) return { body: { screen }, sent };
    const parts: ([number, number] | Element)[] = [];
    for (const [index, element] of elements.entries()) {
      const [baseIndex, last] = [this.base.indexByKey.get(keys[index] ?? ""), parts.at(-1)];
      if (Array.isArray(last) && last[0] + last[1] === baseIndex) last[1] += 1;
      else parts.push(baseIndex === undefined ? element : [baseIndex, 1]);
    }
    return {
      body: { screen: { ...screen, elements: undefined }, changes: { base: this.base.id, parts } },
      sent,
    };
  }

  /** Forget the last screen, and return whether there was one. */
  reset(): boolean {
    const had = this.base !== undefined;
    this.base = undefined;
    return had;
  }
}
