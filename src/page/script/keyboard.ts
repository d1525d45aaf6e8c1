// The keyboard. The circuit's keys come before the page's own, which Shift still reaches.

import type {Machine} from './machine';

const actions = new Map<string, () => void>();

// By the names that a design gives them, or else in lower case.
export function bindKeys(bindings: Record<string, () => void>): void {
    Object.entries(bindings).forEach(([name, action]) => actions.set(name, action));
}

function nameOf(event: KeyboardEvent): string {
    return event.key === ' ' ? 'space' : event.key.toLowerCase().replace(/^arrow/, '');
}

// Whether the control that has the focus needs the key to work.
function isForControl(target: EventTarget|null, name: string): boolean {
    const selector = name === 'space' || name === 'enter'
        ? 'button, input:not([type=range]), select, summary'
        : /^(up|down|left|right|pageup|pagedown|home)$/.test(name)
        ? 'input[type=range], select, pre'
        : null;
    return selector !== null && target instanceof Element && target.matches(selector);
}

export function installKeyboard(machine: Machine): void {
    const down = new Set<string>(); // by their places on the keyboard, which Shift does not change
    const release = (code: string) => {
        down.delete(code);
        machine.hold(code, []);
    };

    addEventListener('keydown', (event) => {
        const isTyping = event.target instanceof HTMLInputElement && event.target.type === 'text';
        // AltGr, with which some layouts type brackets, counts as Ctrl and Alt together.
        if (isTyping || event.metaKey || event.ctrlKey !== event.altKey) {
            return;
        }
        const name = nameOf(event), action = actions.get(name);
        const ports = machine.manifest.keys.filter(({key}) => key === name).map(({port}) => port);
        // Some layouts type digits with Shift.
        if (ports.length && (!event.shiftKey || !action)) {
            event.preventDefault();
            down.add(event.code);
            machine.hold(event.code, ports);
        } else if (action && !isForControl(event.target, name)) {
            event.preventDefault();
            action();
        }
    });
    addEventListener('keyup', (event) => {
        if (down.has(event.code)) {
            event.preventDefault();
            release(event.code);
        }
    });
    addEventListener('blur', () => down.forEach(release));
}
