/** Keeps the secrets of the agent's task in session storage, which is memory only, until the next task. */
type Secrets = Record<string, string>;

export const saveTaskSecrets = (secrets: Secrets): Promise<void> => chrome.storage.session.set({ secrets });

export const loadTaskSecrets = async (): Promise<Secrets> =>
  (await chrome.storage.session.get<{ secrets?: Secrets }>("secrets")).secrets ?? {};
