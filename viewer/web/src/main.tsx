import { render, type JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Session } from "./answers";
import { address } from "./api";
import { useAnswer } from "./asking";
import { ComparePage } from "./compare/page";
import { Dashboard } from "./dashboard/dashboard";
import { Debugger } from "./debugger/debugger";
import { ProfilePage } from "./profile/page";
import { numberAt, open, useRoute } from "./route";
import { Start } from "./start";
import { Shown } from "./ui/states";
import "./style/main.css";

function App(): JSX.Element {
  const route = useRoute();
  const file = numberAt(route, "file");
  const pid = numberAt(route, "pid");
  // A capture that the dashboard takes adds a file.
  const asked = useAnswer<Session>(address("session"), { version: file ?? -1 });
  const isUnchosen = Object.keys(route).length === 0;
  const opens = isUnchosen ? asked.answer?.opens : undefined;
  useLayoutEffect(() => {
    if (opens === "capture") open({ file: 0 }, true);
  }, [opens]);
  const files = asked.answer?.files ?? [];
  const saved = files.find(({ id }) => id === file);
  const [before, after] = [numberAt(route, "before"), numberAt(route, "after")];
  if (before !== undefined && after !== undefined) return <ComparePage ids={{ before, after }} files={files} />;
  if (saved?.kind === "profile") return <ProfilePage key={file} file={saved} files={files} />;
  if (file !== undefined && asked.answer) return <Debugger key={file} id={file} path={saved?.path ?? ""} />;
  return (
    <Shown asked={asked} doing="Connecting">
      {(session) =>
        pid !== undefined ? (
          <Dashboard key={pid} pid={pid} overrides={session.overrides} />
        ) : (
          opens !== "capture" && <Start files={session.files} follows={opens === "program"} />
        )
      }
    </Shown>
  );
}

render(<App />, document.body);
