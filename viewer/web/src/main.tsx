import { render, type JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Session } from "./answers";
import { address } from "./api";
import { useAnswer } from "./asking";
import { Dashboard } from "./dashboard/dashboard";
import { Debugger } from "./debugger/debugger";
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
  if (file !== undefined)
    return <Debugger key={file} id={file} path={asked.answer?.files.find(({ id }) => id === file)?.path ?? ""} />;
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
