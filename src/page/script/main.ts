// Opens the page: unpacks what the program has written into it, and joins the parts.

import {Api} from './api';
import {installDisplays} from './displays';
import {byId, formatCount, setText, showNotice} from './dom';
import {installInputs} from './inputs';
import {installKeyboard} from './keyboard';
import {Machine} from './machine';
import type {Manifest} from './manifest';
import {messageOf} from './messages';
import {installOutputs} from './outputs';
import {installTransport} from './transport';
import {openView} from './view';

declare const DecompressionStream: new (format: 'gzip') => TransformStream<Uint8Array, Uint8Array>;

async function readBlock(id: string): Promise<ArrayBuffer> {
    if (typeof DecompressionStream === 'undefined' || typeof WebAssembly === 'undefined') {
        throw new Error('this browser is too old, or has WebAssembly turned off');
    }
    try {
        const text = atob(byId(id).textContent ?? '');
        const bytes = new Uint8Array(text.length);
        for (let i = 0; i < text.length; i++) {
            bytes[i] = text.charCodeAt(i);
        }
        const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'));
        return await new Response(stream).arrayBuffer();
    } catch {
        throw new Error('the file is damaged or not complete');
    }
}

function showHeading({title, caption, report, cells}: Manifest): void {
    document.title = caption ? `${title}: ${caption}` : title;
    setText(byId('title'), title);
    setText(byId('caption'), caption ?? `${formatCount(cells)} cells of WireWorld`);
    setText(byId('report-text'), report ?? '');
    byId('report').hidden = !report;
}

function showFailure(error: unknown): void {
    byId<HTMLFieldSetElement>('transport').disabled = true;
    showNotice(`The circuit cannot be run: ${messageOf(error)}.`);
}

async function openMachine(manifest: Manifest, code: ArrayBuffer,
                           circuit: ArrayBuffer): Promise<Machine> {
    const machine = new Machine(manifest, byId('worker').textContent ?? '', showFailure);
    await machine.open(code, circuit);
    for (const install of [installTransport, installDisplays, installInputs, installOutputs,
                           installKeyboard]) {
        install(machine);
    }
    return machine;
}

async function open(): Promise<Machine> {
    await new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));
    const [json, code, circuit] = await Promise.all(['manifest', 'code', 'package'].map(readBlock));
    const manifest = JSON.parse(new TextDecoder().decode(json)) as Manifest;
    showHeading(manifest);
    const opening = openMachine(manifest, code, circuit);
    const [machine] = await Promise.all([opening, openView(code, circuit, opening)]);
    if (location.hash === '#play') {
        machine.send({kind: 'play'});
    }
    return machine;
}

const wwsim = new Api(open());
wwsim.ready.catch(showFailure);
Object.assign(window, {wwsim});
