// The thread that runs the circuit.

import {Core} from './core';
import {Command, messageOf, Notice} from './messages';
import {Session} from './session';

let session: Session|null = null;
let timer = 0;
let isWoken = false;
// A timer would add milliseconds between two slices, and a message to oneself does not.
const alarm = new MessageChannel();

function notify(notice: Notice): void {
    postMessage(notice);
}

// After a failure the C cannot be trusted, so nothing more is run.
function fail(error: unknown): void {
    session = null;
    notify({kind: 'failure', message: messageOf(error)});
}

function wake(): void {
    clearTimeout(timer);
    if (!isWoken) {
        alarm.port2.postMessage(null);
    }
    isWoken = true;
}

alarm.port1.onmessage = () => {
    isWoken = false;
    try {
        const wait = session?.work() ?? null;
        if (wait === 0) {
            wake();
        } else if (wait !== null) {
            timer = setTimeout(wake, wait);
        }
    } catch (error) {
        fail(error);
    }
};

onmessage = async ({data: command}: MessageEvent<Command>) => {
    try {
        if (command.kind === 'open') {
            const core = new Core();
            await core.open(command.code, command.circuit);
            session = new Session(core, command.manifest, notify);
        } else {
            session?.obey(command);
        }
        wake();
    } catch (error) {
        fail(error);
    }
};
