// Runs in the page before a step of an exported flow. The format has no step for a dialog or a request.
(step) => {
  const KEY = "stepmark-flow";
  const change = (edit) => {
    const state = JSON.parse(sessionStorage.getItem(KEY));
    if (!state) return;
    edit(state);
    sessionStorage.setItem(KEY, JSON.stringify(state));
  };
  sessionStorage.setItem(KEY, JSON.stringify({ ...step, page: performance.timeOrigin, pending: 0 }));
  sessionStorage.removeItem("stepmark-problem");
  if (window[KEY]) return true;
  const own = { alert: window.alert, confirm: window.confirm, prompt: window.prompt };
  window[KEY] = own;

  for (const kind of Object.keys(own))
    window[kind] = (message = "") => {
      if (!sessionStorage.getItem(KEY)) return own[kind].call(window, message);
      let accept = false;
      change((state) => {
        const text = String(message).trim().replace(/\s+/g, " ");
        if (state.question && new RegExp(`^${state.question.text}$`).test(text)) {
          accept = state.question.accept;
          state.question = null;
        } else if (!(kind === "alert" && state.alerts))
          state.problem = `The app showed a dialog that was not recorded: ${text}`;
      });
      return kind === "prompt" ? null : accept;
    };

  const isAt = (path, url) => new RegExp(`^${path}$`, "i").test(decodeURIComponent(url.pathname));
  /** Return a callback that verifies the response, if the step depends on this request. */
  const watch = (method, address) => {
    const url = new URL(address, document.baseURI);
    const name = `${method} ${url.pathname}`;
    let write;
    change((state) => {
      const at = state.writes.findIndex(
        (each) => !each.isPage && each.method === method && isAt(each.path, url),
      );
      const isUnsafe = !["GET", "HEAD", "OPTIONS"].includes(method) && url.hostname === location.hostname;
      write = at >= 0 ? state.writes.splice(at, 1)[0] : state.isUnrecorded && isUnsafe && {};
      if (write) state.pending += 1;
    });
    if (!write) return undefined;
    return (status, landed, body) =>
      change((state) => {
        state.pending -= 1;
        const end = new URL(landed || url);
        const denied = write.trueKeys?.find((key) => body?.[key] !== true);
        if (!status) state.problem = `The app did not answer ${name}.`;
        else if (write.status ? status !== write.status : status >= 400)
          state.problem = `The app answered ${name} with ${status}.`;
        else if (write.status && !isAt(write.redirect ?? write.path, end))
          state.problem = `${name} led to ${end.pathname}, unlike in the recording.`;
        else if (denied) state.problem = `In the answer to ${name}, ${denied} is not true.`;
      });
  };

  const { fetch } = window;
  window.fetch = async (resource, options) => {
    const method = (options?.method ?? resource?.method ?? "GET").toUpperCase();
    const judge = watch(method, resource?.url ?? resource);
    if (!judge) return fetch(resource, options);
    const answer = await fetch(resource, options).catch((error) => {
      judge(0);
      throw error;
    });
    const body = await answer
      .clone()
      .json()
      .catch(() => null);
    judge(answer.status, answer.url, body);
    return answer;
  };
  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (method, address, ...more) {
    const judge = watch(method.toUpperCase(), address);
    const onEnd = () => {
      let body = this.response;
      try {
        body = JSON.parse(body);
      } catch {
        // It is no JSON, or has been parsed already.
      }
      judge(this.status, this.responseURL, body);
    };
    if (judge) this.addEventListener("loadend", onEnd, { once: true });
    return open.call(this, method, address, ...more);
  };
  return true;
};
