/** The components and hooks that the panel's views share. */
import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { createFormatted } from "../shared/formatted";
import { askBackground, errorMessage, type PanelRequest } from "../shared/messages";
import type { Formatted } from "../shared/protocol";
import { splitInsideQuotes, splitQuotes } from "../shared/wording";

export const ask = <T,>(message: PanelRequest): Promise<T> => askBackground<T>({ from: "panel", message });

/** Provides the function that shows or clears the panel's error message. */
export const ErrorContext = createContext<(message: string | undefined) => void>(() => undefined);

/** Return a function that sends a request, shows its error, and resolves to whether it succeeded. */
export function useRequest(): [isBusy: boolean, send: (request: PanelRequest) => Promise<boolean>] {
  const [setError, [isBusy, setBusy]] = [useContext(ErrorContext), useState(false)];
  const send = async (request: PanelRequest) => {
    setBusy(true);
    setError(undefined);
    const message = await ask(request).then(() => undefined, errorMessage);
    if (message) setError(message);
    setBusy(false);
    return !message;
  };
  return [isBusy, send];
}

interface RequestButtonProps {
  request: PanelRequest;
  className?: string;
  /** A question that the person has to confirm first. */
  confirmation?: string;
  label?: string;
  children: ComponentChildren;
}

export function RequestButton({ request, className, confirmation, label, children }: RequestButtonProps) {
  const [isBusy, send] = useRequest();
  const onClick = () => (!confirmation || confirm(confirmation)) && send(request);
  return (
    <button type="button" class={className} disabled={isBusy} aria-label={label} onClick={onClick}>
      {children}
    </button>
  );
}

export function Sentence({ text }: { text: string }) {
  return (
    <span dir="auto">
      {splitQuotes(text).map((part, index) =>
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

export function FormattedText({ elements }: { elements: Formatted[] }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => box.current?.replaceChildren(...elements.map(createFormatted)),
    [JSON.stringify(elements)],
  );
  return <div class="prose" ref={box} />;
}

/** Render text whose quotations keep their own writing direction. */
export function QuotedText({ text }: { text: string }) {
  return (
    <>{splitInsideQuotes(text).map((part, index) => (index % 2 ? <bdi key={index}>{part}</bdi> : part))}</>
  );
}
