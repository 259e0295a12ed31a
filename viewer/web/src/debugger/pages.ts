// A list of calls that is fetched a page at a time, as its rows come into sight.
import { useMemo, useState } from "preact/hooks";
import { address, asFailure, get, type Failure, type Parameters } from "../api";
import type { Call, Calls } from "./answers";
import { useCapture } from "./capture";

const PAGE = 200;
const KEPT_PAGES = 50;

interface Pages {
  total?: number;
  failure?: Failure;
  /** Gives nothing until its page is there; the component is then drawn again. */
  at: (index: number) => Call | undefined;
}

export function usePages(filter: Parameters): Pages {
  const route = `${useCapture().route}/calls`;
  const [, setArrivals] = useState(0);
  return useMemo(() => {
    const kept = new Map<number, Call[]>();
    let fetching = false;
    const fetchPage = async (page: number): Promise<void> => {
      fetching = true;
      try {
        const { total, calls } = await get<Calls>(route, { ...filter, first: page * PAGE, count: PAGE });
        pages.total = total;
        kept.set(page, calls);
        for (const old of [...kept.keys()].slice(0, -KEPT_PAGES)) kept.delete(old);
      } catch (cause) {
        pages.failure = asFailure(cause);
      }
      fetching = false;
      setArrivals((count) => count + 1);
    };
    const pages: Pages = {
      at(index) {
        const page = Math.floor(index / PAGE);
        if (!kept.has(page) && !fetching && !pages.failure) void fetchPage(page);
        return kept.get(page)?.[index % PAGE];
      },
    };
    return pages;
  }, [address(route, filter)]);
}
