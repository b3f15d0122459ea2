import { useState } from "preact/hooks";
import { call, token } from "./api/client";
import { useAction } from "./api/query";
import { Form, TextField } from "./ui/fields";
import { Problem } from "./ui/states";

export function signOut() {
  token.set("");
  location.reload();
}

export function SignIn() {
  const [text, setText] = useState("");
  const { run, busy, error } = useAction();
  const signIn = async () => {
    token.set(text.trim());
    await call("find-names", { limit: 1 });
    location.reload();
  };
  return (
    <main class="sign-in">
      <Form class="card stack" onSubmit={() => run(signIn)}>
        <span class="brand">
          <img src="assets/icon.svg" alt="" /> Throng
        </span>
        <h1>Sign in</h1>
        <TextField label="Access token" type="password" required value={text} onChange={setText} />
        <Problem error={error} />
        <button type="submit" class="primary" disabled={busy}>
          Sign in
        </button>
        <p class="muted">
          Whoever runs this server can make you a token with <code>throng access add</code>. It is kept until you close
          this tab.
        </p>
      </Form>
    </main>
  );
}
