// The controls of time: play, step, reset, the speed, and a test's timeline.

import {byId, formatCount, setText} from './dom';
import {bindKeys} from './keyboard';
import type {Machine} from './machine';
import type {Manifest} from './manifest';
import type {Status} from './messages';

const FASTEST = 1e9; // generations a second, before "max"

// 1, 2, 5, 10, ... times the unit, below a limit.
function roundNumbers(unit: number, limit: number): number[] {
    const numbers = [];
    for (let decade = unit; decade < limit; decade *= 10) {
        numbers.push(decade, 2 * decade, 5 * decade);
    }
    return numbers.filter((number) => number < limit);
}

function listSpeeds({isClocked, period, speed}: Manifest): number[] {
    const round = isClocked ? [...roundNumbers(1, period), ...roundNumbers(period, FASTEST)]
                            : roundNumbers(1, FASTEST);
    return [...new Set([...round, Infinity, speed ?? Infinity])].sort((a, b) => a - b);
}

function describeSpeed({isClocked, period}: Manifest, speed: number): string {
    const inCycles = isClocked && speed >= period;
    const number = Number((inCycles ? speed / period : speed).toPrecision(3));
    const digits =
        number.toLocaleString('en-US', {notation: number < 1e6 ? 'standard' : 'compact'});
    return speed === Infinity ? 'max' : `${digits} ${inCycles ? 'cycles' : 'gen'}/s`;
}

function installSpeed(machine: Machine): void {
    const {manifest} = machine, speeds = listSpeeds(manifest);
    const slider = byId<HTMLInputElement>('speed');
    const move = (steps: number) => {
        slider.valueAsNumber += steps;
        const speed = speeds[slider.valueAsNumber];
        setText(byId('speed-value'), describeSpeed(manifest, speed));
        slider.setAttribute('aria-valuetext', describeSpeed(manifest, speed));
        machine.send({kind: 'speed', speed});
    };
    slider.max = String(speeds.length - 1);
    slider.valueAsNumber = speeds.indexOf(manifest.speed ?? Infinity);
    slider.addEventListener('input', () => move(0));
    bindKeys({'+': () => move(1), '=': () => move(1), '-': () => move(-1)});
    move(0);
}

function installTimeline(machine: Machine): void {
    const {first, last, failure} = machine.manifest;
    if (last === null) {
        return;
    }
    const slider = byId<HTMLInputElement>('timeline');
    const seek = (generation: number) => machine.send({kind: 'seek', generation});
    byId('test').hidden = false;
    slider.max = String(last - first);
    slider.addEventListener('input', () => seek(first + slider.valueAsNumber));
    machine.watch(({generation, isSeeking}) => {
        if (!isSeeking && !slider.matches(':active')) {
            slider.valueAsNumber = generation - first;
        }
    });
    if (failure !== null) {
        byId('to-failure').hidden = false;
        setText(byId('to-failure'), `Go to the failure, at ${formatCount(failure)}`);
        byId('to-failure').addEventListener('click', () => seek(failure));
    }
}

function showStatus(manifest: Manifest, status: Status): void {
    const runs = status.isPlaying || status.isSeeking;
    byId('play').classList.toggle('running', runs);
    setText(byId('play-text'), runs ? 'Pause' : 'Play');
    byId<HTMLButtonElement>('back').disabled = status.generation <= manifest.first;
    setText(byId('generation'), formatCount(status.generation));
    setText(byId('cycle'), formatCount(Math.floor(status.generation / manifest.period)));
    setText(byId('heads'), formatCount(status.heads));
    byId('reached').hidden = status.reachedSpeed === null;
    const how = status.isInLogic ? 'as logic' : 'cell by cell';
    setText(byId('reached'),
            `reaches ${describeSpeed(manifest, status.reachedSpeed ?? 0)}, ${how}`);
}

// Nobody is watching a tab that is hidden.
function pauseWhileHidden(machine: Machine): void {
    let wasPlaying = false;
    document.addEventListener('visibilitychange', () => {
        if (document.hidden) {
            wasPlaying = machine.status.isPlaying;
        }
        if (wasPlaying) {
            machine.send({kind: document.hidden ? 'pause' : 'play'});
        }
    });
}

export function installTransport(machine: Machine): void {
    const {manifest} = machine;
    const move = (generations: number) => machine.send({kind: 'move', generations});
    const buttons: [string, string[], () => void][] = [
        ['play', ['space', 'enter'], () => machine.send({kind: 'toggle'})],
        ['back', ['b'], () => move(-1)],
        ['step', ['n'], () => move(1)],
        ['next-cycle', ['m'], () => move(manifest.period)],
        ['reset', ['r'], () => machine.send({kind: 'reset'})],
    ];
    for (const [id, keys, action] of buttons) {
        byId(id).addEventListener('click', action);
        keys.forEach((key) => bindKeys({[key]: action}));
    }
    byId('next-cycle').hidden = byId('cycle-count').hidden = !manifest.isClocked;
    byId<HTMLFieldSetElement>('transport').disabled = false;
    installSpeed(machine);
    installTimeline(machine);
    pauseWhileHidden(machine);
    machine.watch((status) => showStatus(manifest, status));
}
