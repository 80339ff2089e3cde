/** Asks the server which procedure matches a question or the person's recent actions. */
import type { InquiryView, NewInquiry } from "../../shared/protocol";
import { sleep } from "../../shared/timing";
import { api } from "../base/rest";
import { siteAt } from "../base/sites";

const POLL_MS = 400;
const TIMEOUT_MS = 25_000;

/** Create an inquiry. The response has the findings that need no model. */
export const createInquiry = (inquiry: NewInquiry): Promise<InquiryView> => api("inquiries/", inquiry);

/** Poll until a model has refined the findings. Returns the first ones on timeout, or if no longer wanted. */
export async function waitForFinalFindings(view: InquiryView, isWanted = () => true): Promise<InquiryView> {
  for (const deadline = Date.now() + TIMEOUT_MS; !view.is_final && Date.now() < deadline && isWanted(); ) {
    await sleep(POLL_MS);
    const latest = await api<InquiryView>(`inquiries/${view.id}/`);
    if (latest.is_final) return latest;
  }
  return view;
}

export function requestProcedure(question: string, url: string | undefined): Promise<unknown> {
  return api("requests/", { question, site: siteAt(url)?.id });
}
