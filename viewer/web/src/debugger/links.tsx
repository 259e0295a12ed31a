// Every call and object is a link.
import type { ComponentChildren, JSX, RenderableProps } from "preact";
import type { Parameters } from "../api";
import { hrefOf, useRoute } from "../route";
import type { GlObject } from "./answers";
import { atCall } from "./capture";

const WITH_CONTENTS = ["texture", "renderbuffer", "buffer"];
const MOST_LISTED = 12;
const REFERENCE =
  /("[^"]*")|\b(call|draw|texture|renderbuffer|buffer|program|framebuffer|sampler|vertex array) (\d+)(@\d+)?\b/gi;

/** Deselects the object, and with it the level, layer, face and aspect, which would not suit the next one. */
export const NO_OBJECT = { object: undefined, level: undefined, layer: undefined, face: undefined, aspect: undefined };

/** `to` holds the changes to the current URL. */
export function Link({ to, children, title }: RenderableProps<{ to: Parameters; title?: string }>): JSX.Element {
  return (
    <a href={hrefOf({ ...useRoute(), ...to })} title={title}>
      {children}
    </a>
  );
}

export function CallLink({ call, children }: { call: number; children?: ComponentChildren }): JSX.Element {
  return <Link to={atCall(call)}>{children ?? `call ${call}`}</Link>;
}

export function DrawLink({ draw, children }: { draw: number; children?: ComponentChildren }): JSX.Element {
  return <Link to={{ draw, call: undefined }}>{children ?? `draw ${draw}`}</Link>;
}

/** Links to the object's contents if it has any, and otherwise to the calls that use it. */
export function ObjectLink({ type, name, text, id = `${type}:${name}` }: GlObject): JSX.Element {
  // At one place in the capture only one object has the name, so the resources do not count its uses.
  return WITH_CONTENTS.includes(type) ? (
    <Link to={{ ...NO_OBJECT, object: id.split("#")[0] }}>{text}</Link>
  ) : (
    <Link to={{ list: "Calls", of: id, search: undefined }} title="List the calls that use it">
      {text}
    </Link>
  );
}

/** The first few items, with commas between them. */
export function Joined<T>({ items, show }: { items: T[]; show: (item: T) => ComponentChildren }): JSX.Element {
  return (
    <>
      {items.slice(0, MOST_LISTED).map((item, index) => [index > 0 && ", ", show(item)])}
      {items.length > MOST_LISTED && ` and ${items.length - MOST_LISTED} more`}
    </>
  );
}

export function ObjectLinks({ objects = [] }: { objects?: GlObject[] }): JSX.Element {
  return <Joined items={objects} show={(object) => <ObjectLink {...object} />} />;
}

/** A sentence, with links on the calls and objects that it names outside quotes. */
export function Linked({ text }: { text: string }): JSX.Element {
  const parts: ComponentChildren[] = [];
  let done = 0;
  for (const { 0: whole, 2: word, 3: digits, 4: owner = "", index } of text.matchAll(REFERENCE)) {
    if (!word) continue;
    const [type, number] = [word.toLowerCase(), Number(digits)];
    parts.push(text.slice(done, index));
    if (type === "call") parts.push(<CallLink call={number}>{whole}</CallLink>);
    else if (type === "draw") parts.push(<DrawLink draw={number}>{whole}</DrawLink>);
    else parts.push(<ObjectLink type={type} name={number} id={`${type}:${number}${owner}`} text={whole} />);
    done = index + whole.length;
  }
  return <>{[...parts, text.slice(done)]}</>;
}
