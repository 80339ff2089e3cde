/** The secrets of the agent's task. They are in the browser's memory alone, until the next task takes their place. */
type Secrets = Record<string, string>;

export const saveTaskSecrets = (secrets: Secrets): Promise<void> => chrome.storage.session.set({ secrets });

export const loadTaskSecrets = async (): Promise<Secrets> =>
  (await chrome.storage.session.get<{ secrets?: Secrets }>("secrets")).secrets ?? {};
