// Is polled in the page after a step of an exported flow, until the app has done what it did when recorded.
(step) => {
  const KEY = "stepmark-flow";
  const QUIET_MS = 500;
  if (step.leaves) document.activeElement?.blur();
  /** Store the problem for the flow's next step, which fails sooner than this one could. */
  const fail = (problem) => {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem("stepmark-problem", `Step ${step.number}: ${problem}`);
    return true;
  };
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  const problemOfPage = (write) => {
    const [{ name, responseStatus, redirectCount }] = performance.getEntriesByType("navigation");
    if (write?.status ? responseStatus !== write.status : responseStatus >= 400)
      return `The app answered with ${responseStatus}.`;
    if (!write?.status) return undefined;
    const path = new URL(name).pathname;
    const isThere = new RegExp(`^${write.redirect ?? write.path}$`, "i").test(decodeURIComponent(path));
    // Only the first of several redirects was recorded.
    const wentOn = redirectCount > 1 && !document.querySelector("[type=password]");
    const agrees = write.redirect ? redirectCount > 0 && (isThere || wentOn) : !redirectCount && isThere;
    return agrees ? undefined : `It led to ${path}, unlike in the recording.`;
  };

  const settle = async () => {
    const state = JSON.parse(sessionStorage.getItem(KEY));
    if (!state)
      return step.isAwaited && !sessionStorage["stepmark-problem"] ? fail("It led to another site.") : true;
    if (state.problem) return fail(state.problem);
    if (state.page !== performance.timeOrigin) {
      const [load] = state.writes.filter((each) => each.isPage);
      const problem =
        state.question || state.pending || state.writes.some((each) => !each.isPage)
          ? "The page was left before the recorded dialog or answer came."
          : problemOfPage(load);
      if (problem) return fail(problem);
    } else if (state.question || state.pending || state.writes.length) return pause(20).then(settle);
    sessionStorage.removeItem(KEY);
    return true;
  };
  return pause(step.isAwaited ? 0 : QUIET_MS).then(settle);
};
