// All calls of the capture, or those that match the search.
import type { JSX } from "preact";
import { address } from "../api";
import { useAnswer } from "../asking";
import { clamp, counted } from "../format";
import { useRoute } from "../route";
import { LongList } from "../ui/long_list";
import { Empty, Problem, Waiting } from "../ui/states";
import type { Calls } from "./answers";
import { CallRow } from "./call_row";
import { select, useCapture } from "./capture";
import { Link } from "./links";
import { usePages } from "./pages";

export function CallList(): JSX.Element {
  const { route, call } = useCapture();
  const { search, of: object } = useRoute();
  const filter = { search, object };
  const pages = usePages(filter);
  const locates = call !== undefined && (search ?? object) !== undefined;
  const found = useAnswer<Calls>(locates ? address(`${route}/calls`, { ...filter, find: call, count: 1 }) : undefined);
  const position = (locates ? found.answer?.position : call) ?? -1;
  if (pages.total === undefined) pages.at(0);

  const move = (step: number) => (event: KeyboardEvent) => {
    const isBetween = position >= 0 && pages.at(position)?.call !== call;
    const to = clamp(position + step - Number(isBetween && step > 0), 0, (pages.total ?? 1) - 1);
    const next = found.waiting ? undefined : pages.at(to);
    if (next) select(next.call, event.repeat);
  };
  return (
    <>
      <p class="spread faint padded">
        <span>
          {pages.total !== undefined && counted(pages.total, "call")} {object && `with ${object.replace(":", " ")}`}
        </span>
        {(search ?? object) && <Link to={{ of: undefined, search: undefined }}>Show all</Link>}
      </p>
      {pages.failure ? (
        <Problem failure={pages.failure} />
      ) : pages.total === undefined ? (
        <Waiting doing="Searching" />
      ) : pages.total === 0 ? (
        <Empty>No call matches. The search looks at calls’ text, uniforms’ names and objects’ labels.</Empty>
      ) : (
        <LongList
          label="Calls"
          role="listbox"
          length={pages.total}
          current={position}
          keys={{ ArrowDown: move(1), ArrowUp: move(-1), PageDown: move(20), PageUp: move(-20) }}
        >
          {(index) => <CallRow key={index} role="option" call={pages.at(index)} />}
        </LongList>
      )}
    </>
  );
}
