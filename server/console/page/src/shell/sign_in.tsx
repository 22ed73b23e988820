import { useState } from "preact/hooks";

import { useAction } from "../hooks/use_action";
import { Button, Form, TextField } from "../widgets/controls";
import { Failure } from "../widgets/notice";
import { Brand } from "./header";
import { signIn } from "./session";

export function SignIn({ onAdmitted }: { onAdmitted: () => void }) {
  const [token, setToken] = useState("");
  const action = useAction();
  const submit = () => action.run(() => signIn(token.trim()).then(onAdmitted));
  return (
    <main class="gate">
      <Form class="panel stack" onSubmit={submit}>
        <Brand />
        <p class="dim">
          This console needs its token: the server's <code>console.token</code> or <code>DRIFTLESS_TOKEN</code>.
        </p>
        <TextField
          label="Token"
          type="password"
          autocomplete="current-password"
          required
          hasFocus
          value={token}
          onValue={setToken}
        />
        <Failure error={action.error} />
        <Button type="submit" kind="primary" isBusy={action.isBusy}>
          Open the console
        </Button>
      </Form>
    </main>
  );
}
