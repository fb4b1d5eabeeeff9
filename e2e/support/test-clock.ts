/** Runs with real time, and jumps when told to. */
export class TestClock {
  private offsetMs = 0;

  now() {
    return new Date(Date.now() + this.offsetMs);
  }

  advance(milliseconds: number) {
    this.offsetMs += milliseconds;
  }

  advanceTo(time: Date | string) {
    this.advance(Math.max(0, new Date(time).getTime() - this.now().getTime()));
  }
}
