// A button for each input of one bit, and a field for each bus.

import {byId, fillSection, make, setText} from './dom';
import type {Machine} from './machine';
import {listSignals, portsForValue, portsOf, Signal} from './manifest';
import {CELL_HEAD, messageOf} from './messages';

const KEY_SYMBOLS: Record<string, string> = {
    up: '↑',
    down: '↓',
    left: '←',
    right: '→'
};

// A field for a bus.
interface Field {
    signal: Signal;
    input: HTMLInputElement;
    keeps: HTMLInputElement; // whether its value enters in every cycle
}

function markActivity(machine: Machine, element: HTMLElement, ports: number[]): void {
    machine.watch(({probeCells, waitingPorts}) => {
        const fires = (port: number) =>
            probeCells[machine.manifest.ports[port].probe] === CELL_HEAD;
        element.classList.toggle('firing', ports.some(fires));
        element.classList.toggle('waiting', ports.some((port) => waitingPorts.includes(port)));
    });
}

// Only a circuit with a clock has cycles to keep a value in.
function makeKeeper(machine: Machine, name: string): [HTMLInputElement, HTMLElement] {
    const box = make('input', '');
    box.type = 'checkbox';
    box.setAttribute('aria-label', `hold ${name}`);
    const label = make('label', 'keeper', box, 'hold');
    label.title = 'Give it in every cycle';
    label.hidden = !machine.manifest.isClocked;
    return [box, label];
}

// With a clock it is down for as long as a finger is. A click by the keyboard is one pulse.
function makeButton(machine: Machine, port: number): HTMLButtonElement {
    const {ports, keys, isClocked} = machine.manifest;
    const hints = keys.filter((binding) => binding.port === port)
                      .map(({key}) => make('kbd', '', KEY_SYMBOLS[key] ?? key));
    const button = make('button', 'port', make('span', 'name', ports[port].name), ...hints);
    button.type = 'button';
    button.addEventListener('click', (event) => {
        if (!isClocked || event.detail === 0) {
            machine.send({kind: 'press', ports: [port]});
        }
    });
    if (isClocked) {
        button.addEventListener('pointerdown', (event) => {
            button.setPointerCapture(event.pointerId);
            machine.hold(button, [port]);
        });
        button.addEventListener('lostpointercapture', () => machine.hold(button, []));
        button.addEventListener('contextmenu', (event) => event.preventDefault());
    }
    markActivity(machine, button, [port]);
    return button;
}

function makeBit(machine: Machine, signal: Signal): HTMLElement {
    const [port] = portsOf(signal);
    const [box, keeper] = makeKeeper(machine, signal.name);
    box.addEventListener('change', () => machine.hold(box, box.checked ? [port] : []));
    return make('div', 'bit', makeButton(machine, port), keeper);
}

// If a value is wrong, this says so, and gives no ports at all. An empty field is 0.
function readFields(fields: Field[]): number[]|null {
    setText(byId('input-error'), '');
    fields.forEach(({input}) => input.removeAttribute('aria-invalid'));
    const ports = [];
    for (const {signal, input} of fields) {
        try {
            ports.push(...portsForValue(signal, input.value.trim() || '0'));
        } catch (error) {
            input.setAttribute('aria-invalid', 'true');
            setText(byId('input-error'), messageOf(error));
            return null;
        }
    }
    return ports;
}

function makeField(machine: Machine, signal: Signal, fields: Field[]): HTMLElement {
    const input = make('input', 'number');
    Object.assign(input, {
        type: 'text',
        name: signal.name,
        inputMode: 'numeric',
        placeholder: '0',
        autocomplete: 'off',
        spellcheck: false
    });
    const [keeps, keeper] = makeKeeper(machine, signal.name);
    const field = {signal, input, keeps};
    fields.push(field);
    for (const control of [input, keeps]) {
        control.addEventListener('change', () => {
            const ports = readFields([field]);
            machine.hold(field, keeps.checked ? ports ?? [] : []);
        });
    }
    markActivity(machine, input, portsOf(signal));
    const name =
        make('span', 'name', signal.name, make('small', '', ` ${signal.ports.length} bits`));
    return make('div', 'field', make('label', '', name, input), keeper);
}

export function installInputs(machine: Machine): void {
    const {manifest} = machine;
    const signals = listSignals(manifest, (port) => port.isInput);
    const isBus = (signal: Signal) => signal.ports.length > 1;
    const fields: Field[] = [];
    // A bit of a bus that has a key needs a button too, for a screen with no keyboard.
    const keyed = signals.filter(isBus).flatMap(portsOf).filter(
        (port) => manifest.keys.some((key) => key.port === port));
    fillSection('inputs', [
        ...signals.filter((signal) => !isBus(signal)).map((signal) => makeBit(machine, signal)),
        ...keyed.map((port) => make('div', 'bit', makeButton(machine, port))),
        ...signals.filter(isBus).map((signal) => makeField(machine, signal, fields)),
    ]);

    // A frame that is sandboxed may not submit a form, so there is none.
    const send = () => {
        const ports = readFields(fields.filter(({keeps}) => !keeps.checked));
        machine.send({kind: 'press', ports: ports ?? []});
    };
    byId('send').hidden = !fields.length;
    byId('send').addEventListener('click', send);
    for (const {input} of fields) {
        input.addEventListener('keydown', (event) => event.key === 'Enter' && send());
    }
}
