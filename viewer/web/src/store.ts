// A value that lives outside any component. The components that `use` it are rendered again when it is set.
import { useLayoutEffect, useState } from "preact/hooks";

export class Store<T> {
  private readonly listeners = new Set<(value: T) => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.listeners) listener(value);
  }

  use(): T {
    const [, listener] = useState(this.value);
    useLayoutEffect(() => {
      this.listeners.add(listener);
      listener(this.value);
      return () => this.listeners.delete(listener);
    }, []);
    return this.value;
  }
}
