/** A tab's right to overwrite a kept puzzle. One tab at a time has it, and any other saves its changes as a copy. */

export class Claim {
  isHeld: boolean;
  private readonly ended = new AbortController();

  /** `seen` is the puzzle's stored text as this tab last read or wrote it. A new puzzle is the tab's own at once. */
  constructor(
    readonly id: string,
    public seen: string | null,
  ) {
    this.isHeld = seen === null;
    // Only a secure page has locks.
    if (!isSecureContext) return;
    const { signal } = this.ended;
    const hold = async (lock: Lock | null): Promise<void> => {
      if (!lock || signal.aborted) return;
      this.isHeld = true;
      await new Promise((resolve) => signal.addEventListener("abort", resolve));
    };
    navigator.locks.request(`polycover.${id}`, { ifAvailable: true }, hold).catch(() => undefined);
  }

  release(): void {
    this.ended.abort();
  }
}
