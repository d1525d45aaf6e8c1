// Says how far a circuit that plays should have come by now.

const LONGEST_LAG = 0.1;    // seconds; time that is lost beyond this is not made up for
const MEASURING_TIME = 0.5; // seconds
const TOP_SPEED = 1e11;     // or else a circuit at rest would use up all generations at once
const WHOLE_FRAMES_A_SECOND = 30;

export class Pacer {
    // Generations a second, if that is clearly less than was asked for.
    reachedSpeed: number|null = null;
    private goal: number;
    private latest = performance.now() / 1000;
    private measure: {since: number, generation: number};

    // Frames of the logic start at `offset` and every `period` after it. 0 is no logic.
    constructor(private readonly speed: number, generation: number, private readonly period: number,
                private readonly offset: number) {
        this.goal = generation;
        this.measure = {since: this.latest, generation};
    }

    target(generation: number): number {
        const now = performance.now() / 1000;
        this.measureSpeed(now, generation);
        const speed = Math.min(this.speed, TOP_SPEED);
        this.goal =
            Math.min(this.goal + speed * (now - this.latest), generation + 1 + speed * LONGEST_LAG);
        this.latest = now;
        const target = Math.floor(this.goal);
        // When no eye could follow a frame, stopping inside one would only cost the logic its turn.
        if (!this.period || this.speed < WHOLE_FRAMES_A_SECOND * this.period) {
            return target;
        }
        return target - (target % this.period + this.period - this.offset) % this.period;
    }

    private measureSpeed(now: number, generation: number): void {
        const seconds = now - this.measure.since;
        if (seconds < MEASURING_TIME) {
            return;
        }
        const done = generation - this.measure.generation;
        const slack = Math.max(1, this.period);
        this.reachedSpeed = done + slack < 0.9 * this.speed * seconds ? done / seconds : null;
        this.measure = {since: now, generation};
    }
}
