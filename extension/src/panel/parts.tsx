import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { askBackground, causeOf, type PanelRequest } from "../shared/messages";
import { partsOf } from "../shared/wording";

export const ask = <T,>(message: PanelRequest): Promise<T> => askBackground<T>({ from: "panel", message });

/** Shows why the last request failed, or clears that. */
export const Complain = createContext<(cause: string | undefined) => void>(() => undefined);

/** `send` answers whether it went well. */
export function useRequest(): [isBusy: boolean, send: (request: PanelRequest) => Promise<boolean>] {
  const [complain, [isBusy, setBusy]] = [useContext(Complain), useState(false)];
  const send = async (request: PanelRequest) => {
    setBusy(true);
    complain(undefined);
    const cause = await ask(request).then(() => undefined, causeOf);
    if (cause) complain(cause);
    setBusy(false);
    return !cause;
  };
  return [isBusy, send];
}

interface CommandProps {
  request: PanelRequest;
  look?: string;
  /** A question to answer first. */
  caution?: string;
  label?: string;
  children: ComponentChildren;
}

export function Command({ request, look, caution, label, children }: CommandProps) {
  const [isBusy, send] = useRequest();
  const onClick = () => (!caution || confirm(caution)) && send(request);
  return (
    <button type="button" class={look} disabled={isBusy} aria-label={label} onClick={onClick}>
      {children}
    </button>
  );
}

export function Sentence({ text }: { text: string }) {
  return (
    <span dir="auto">
      {partsOf(text).map((part, index) =>
        index % 2 ? (
          <b key={index}>
            <bdi>{part}</bdi>
          </b>
        ) : (
          part
        ),
      )}
    </span>
  );
}

/** A quotation keeps its own direction of writing. */
export function Quoting({ text }: { text: string }) {
  return (
    <>{partsOf(text).map((part, index) => (index % 2 ? ["“", <bdi key={index}>{part}</bdi>, "”"] : part))}</>
  );
}
