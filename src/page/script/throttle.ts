// Lets a kind of report come as often as the eye can use, but take only a small share of the time.

const LEAST_MILLISECONDS = 15;
const WORK_A_REPORT = 8; // times what the report has cost

export class Throttle {
    private next = 0;

    offer<Result>(isUrgent: boolean, report: () => Result): Result|null {
        const start = performance.now();
        if (!isUrgent && start < this.next) {
            return null;
        }
        const result = report();
        const cost = performance.now() - start;
        this.next = start + Math.max(LEAST_MILLISECONDS, (1 + WORK_A_REPORT) * cost);
        return result;
    }
}
