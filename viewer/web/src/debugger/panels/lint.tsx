// Mistakes and waste in the whole capture.
import type { JSX } from "preact";
import { count, sentence } from "../../format";
import { Empty, Shown } from "../../ui/states";
import type { Findings } from "../answers";
import { useQuestion } from "../capture";
import { CallLink, Joined, Linked, ObjectLinks } from "../links";

export function LintPanel(): JSX.Element {
  return (
    <Shown asked={useQuestion<Findings>("lint", {}, true)} doing="Looking for mistakes and waste">
      {({ findings }) => (
        <div class="panel padded">
          {findings.length === 0 && <Empty>No rule found anything.</Empty>}
          {findings.map(({ rule, severity, message, fix, calls, objects, count: times }, index) => (
            <div key={index} class="item">
              <p class="spread">
                <b>{rule}</b>
                <span class={severity === "error" ? "bad" : "faint"}>
                  {severity}, {count(times)}×
                </span>
              </p>
              <p>
                <Linked text={sentence(message)} /> <span class="faint">{sentence(fix)}</span>
              </p>
              <p>
                <Joined items={calls} show={(call) => <CallLink call={call} />} />
              </p>
              <p>
                <ObjectLinks objects={objects} />
              </p>
            </div>
          ))}
        </div>
      )}
    </Shown>
  );
}
