import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { askBackground, causeOf, type PanelRequest } from "../shared/messages";
import { partsOf } from "../shared/wording";

export const ask = <T,>(message: PanelRequest): Promise<T> => askBackground<T>({ from: "panel", message });

/** Shows why the last request failed, or clears that. */
export const Complain = createContext<(cause: string | undefined) => void>(() => undefined);

export function useRequest(): [isBusy: boolean, send: (request: PanelRequest) => Promise<void>] {
  const [complain, [isBusy, setBusy]] = [useContext(Complain), useState(false)];
  const send = async (request: PanelRequest) => {
    setBusy(true);
    complain(undefined);
    await ask(request).catch((error) => complain(causeOf(error)));
    setBusy(false);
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
