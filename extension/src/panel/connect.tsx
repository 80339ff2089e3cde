/** The form that opens a portal to connect the extension. */

import { useState } from "preact/hooks";
import { t } from "../shared/i18n";
import { useRequest } from "./components";

export function Connect({ server }: { server?: string }) {
  const [address, setAddress] = useState(server ?? "");
  const [isBusy, send] = useRequest();
  const onSubmit = (event: Event) => {
    event.preventDefault();
    void send({ kind: "choose-server", address });
  };
  return (
    <form class="card stack" onSubmit={onSubmit}>
      <p>{t("Open your team’s Stepmark portal and press “Connect the extension” there.")}</p>
      <div class="field">
        <label for="address">{t("The portal’s address")}</label>
        <input
          id="address"
          required
          value={address}
          onInput={(event) => setAddress(event.currentTarget.value)}
        />
      </div>
      <button type="submit" class="primary" disabled={isBusy}>
        {t("Open the portal")}
      </button>
    </form>
  );
}
