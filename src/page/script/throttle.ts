// Lets a kind of report come as often as the eye can use, but take only a small share of the time.

const LEAST_MILLISECONDS = 15;

export class Throttle {
    private next = 0;

    constructor(private readonly share: number) {}

    offer<Result>(isUrgent: boolean, report: () => Result): Result|null {
        const start = performance.now();
        if (!isUrgent && start < this.next) {
            return null;
        }
        const result = report();
        const cost = performance.now() - start;
        this.next = start + Math.max(LEAST_MILLISECONDS, cost / this.share);
        return result;
    }
}
