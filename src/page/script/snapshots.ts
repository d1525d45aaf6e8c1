// The states that the worker gives the view. It gets one only when it has asked, and only one that
// looks different, so a picture of a circuit that stands still is left to sharpen.

import type {Core} from './core';
import type {Snapshot} from './messages';
import type {Run} from './run';
import {Throttle} from './throttle';

const SHARE_OF_TIME = 0.15;

function areEqual(a: ArrayBuffer, b: ArrayBuffer): boolean {
    const words = new Uint32Array(b);
    return a.byteLength === b.byteLength &&
        new Uint32Array(a).every((word, i) => word === words[i]);
}

export class Snapshots {
    isWanted = false;
    private readonly throttle = new Throttle(SHARE_OF_TIME);
    private seenChanges = -1;
    private latest: Snapshot;

    // The view has the start already, but not its activity.
    constructor(private readonly core: Core, private readonly run: Run) {
        this.latest = {...this.read(), activity: new ArrayBuffer(0)};
    }

    take(isUrgent: boolean): Snapshot|null {
        if (!this.isWanted || this.seenChanges === this.run.changes) {
            return null;
        }
        return this.throttle.offer(isUrgent, () => {
            const snapshot = this.read(), {electrons, activity, revision} = this.latest;
            this.seenChanges = this.run.changes;
            this.latest = snapshot;
            this.isWanted = snapshot.revision === revision &&
                areEqual(snapshot.electrons, electrons) && areEqual(snapshot.activity, activity);
            return this.isWanted ? null : snapshot;
        });
    }

    private read(): Snapshot {
        const {core, core: {calls}} = this;
        return {
            generation: this.run.generation,
            revision: calls.play_revision(),
            electrons: core.read(calls.play_electrons),
            activity: core.read(calls.play_activity),
        };
    }
}
