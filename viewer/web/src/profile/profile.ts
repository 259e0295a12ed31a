// One open profile and what is selected in it, which its panes share.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { address, type Parameters } from "../api";
import { useAnswer, type Asked } from "../asking";
import { change, type Route } from "../route";
import type { About, Thread } from "./answers";

interface Profile {
  route: string;
  about: About;
  /** Its part of the URL. */
  chosen: Route;
  choose: (changes: Parameters, replace?: boolean) => void;
}

export const ProfileContext = createContext<Profile | undefined>(undefined);

export function useProfile(): Profile {
  const profile = useContext(ProfileContext);
  if (!profile) throw new Error("no profile is open");
  return profile;
}

/** Profiles that stand side by side each put their own prefix before their keys in the URL. */
export function scoped(url: Route, prefix: string): Pick<Profile, "chosen" | "choose"> {
  const own = Object.entries(url).filter(([key]) => key.startsWith(prefix));
  return {
    chosen: Object.fromEntries(own.map(([key, value]) => [key.slice(prefix.length), value])),
    choose: (changes, replace) =>
      change(Object.fromEntries(Object.entries(changes).map(([key, value]) => [prefix + key, value])), replace),
  };
}

export function spanOf({ time, frame }: Route): Parameters {
  return { time, frame };
}

/** The options that charge the time of some code to its callers, with their labels. */
export const HIDING = { "hide-system": "Hide system", "hide-driver": "Hide driver", "hide-missing": "Hide unnamed" };

/** Asks about the selected span and thread. */
export function useSelected<T>(question: string, parameters: Parameters): Asked<T> {
  const { route, chosen } = useProfile();
  const hiding = Object.fromEntries(Object.keys(HIDING).map((key) => [key, chosen[key]]));
  const selection = { ...spanOf(chosen), ...hiding, thread: chosen.thread };
  return useAnswer(address(`${route}/${question}`, { ...selection, ...parameters }));
}

/** The answer's warnings, without those that apply to the whole profile and are shown already. */
export function ownWarnings(answer: About, about: About): string[] {
  return answer.warnings.filter((warning) => !about.warnings.includes(warning));
}

export function threadName({ thread, tid }: Thread): string {
  return tid === undefined ? thread : `${thread} (${tid})`;
}
