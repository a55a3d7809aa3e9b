// The client's side of telnet, as much as the MUD needs: a terminal type and GMCP.

const [SE, SB, WILL, WONT, DO, DONT, IAC] = [240, 250, 251, 252, 253, 254, 255];
const [TERMINAL_TYPE, GMCP] = [24, 201];
const IS = 0;

/**
 * @typedef {object} Listener
 * @property {(text: string) => void} text
 * @property {() => void} agreed both colour and GMCP are settled
 * @property {(name: string, data: any) => void} gmcp
 */

const encode = (/** @type {string} */ text) => new TextEncoder().encode(text);

export class Telnet {
  #decoder = new TextDecoder();
  #unsettled = new Set([TERMINAL_TYPE, GMCP]);
  /** @type {number[]} a command that has begun */ #command = [];

  /** @param {(bytes: Uint8Array) => void} write @param {Listener} listener */
  constructor(write, listener) {
    this.write = write;
    this.listener = listener;
  }

  /** @param {string} name @param {unknown} data */
  sendGmcp(name, data) {
    this.#send(SB, GMCP, ...encode(`${name} ${JSON.stringify(data)}`), IAC, SE);
  }

  /** @param {Uint8Array} bytes */
  feed(bytes) {
    for (let at = 0; at < bytes.length;) {
      if (this.#command.length || bytes[at] === IAC) {
        this.#command.push(bytes[at++]);
        if (this.#handleCommand(this.#command)) this.#command = [];
      } else {
        const end = bytes.includes(IAC, at) ? bytes.indexOf(IAC, at) : bytes.length;
        this.listener.text(this.#decoder.decode(bytes.subarray(at, end), { stream: true }));
        at = end;
      }
    }
  }

  /** @param {number[]} command @returns {boolean} whether it was complete */
  #handleCommand(command) {
    const [, verb, option] = command;
    if (verb === SB) {
      if (command.at(-2) !== IAC || command.at(-1) !== SE) return false;
      this.#subnegotiate(option, new TextDecoder().decode(Uint8Array.from(command.slice(3, -2))));
    } else if (verb >= WILL && verb <= DONT) {
      if (option === undefined) return false;
      this.#negotiate(verb, option);
    }
    return verb !== undefined;
  }

  /** @param {number} verb @param {number} option */
  #negotiate(verb, option) {
    if (verb === WILL) this.#send(option === GMCP ? DO : DONT, option);
    else if (verb === DO) this.#send(option === TERMINAL_TYPE ? WILL : WONT, option);

    if (option === GMCP && verb === WILL) this.#settle(option);
  }

  /** @param {number} option @param {string} text */
  #subnegotiate(option, text) {
    if (option === TERMINAL_TYPE) {
      this.#send(SB, TERMINAL_TYPE, IS, ...encode("ANSI"), IAC, SE);
      this.#settle(option);
    }
    const [, name, data] = text.match(/^(\S+) (.+)/s) ?? [];
    if (option === GMCP && data) this.listener.gmcp(name, JSON.parse(data));
  }

  /** @param {number} option */
  #settle(option) {
    if (this.#unsettled.delete(option) && !this.#unsettled.size) this.listener.agreed();
  }

  /** @param {...number} bytes */
  #send(...bytes) {
    this.write(Uint8Array.of(IAC, ...bytes));
  }
}
