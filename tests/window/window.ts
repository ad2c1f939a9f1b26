import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import axe from 'axe-core';
import { Builder, By, Key, type WebDriver } from 'selenium-webdriver';
import { expect, vi } from 'vitest';

export const TARGET = resolve(import.meta.dirname, '../..', process.env.CARGO_TARGET_DIR ?? 'target');
const SCREENSHOTS = join(TARGET, 'screenshots');
const STARTING = { timeout: 180_000, interval: 200 };

/** The conversation's last turn. */
export const LAST = 'article:last-of-type';

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** The real application with an empty home of its own, driven through WebDriver. */
export class Window {
  readonly folder = mkdtempSync(join(tmpdir(), 'sage-window-'));
  driver!: WebDriver;
  #server?: ChildProcess;
  #address = '';
  #variables = {};

  async open(variables: Record<string, string> = {}, awaited?: string) {
    this.#variables = variables;
    const [port, nativePort] = await freePorts(2);
    const [data, cache, config] = ['data', 'cache', 'config'].map((name) => join(this.folder, name));
    this.#address = `http://127.0.0.1:${port}`;
    this.#server = spawn('tauri-driver', ['--port', `${port}`, '--native-port', `${nativePort}`], {
      stdio: 'ignore',
      env: {
        ...process.env,
        SAGE_HOME: join(this.folder, 'home'),
        XDG_DATA_HOME: data,
        XDG_CACHE_HOME: cache,
        XDG_CONFIG_HOME: config,
        // A developer's own desktop, keychain and key must play no part.
        GDK_BACKEND: 'x11',
        DBUS_SESSION_BUS_ADDRESS: 'disabled:',
        ANTHROPIC_API_KEY: undefined,
        ANTHROPIC_BASE_URL: undefined,
        ...variables,
      },
    });
    await once(this.#server, 'spawn');
    await vi.waitFor(async () => expect((await fetch(`${this.#address}/status`)).ok).toBe(true), STARTING);
    await this.#launch(awaited);
  }

  async #launch(awaited = '[aria-label="Question"]') {
    const capabilities = { browserName: 'wry', 'tauri:options': { application: join(TARGET, 'debug/sage-desktop') } };
    this.driver = await new Builder().usingServer(this.#address).withCapabilities(capabilities).build();
    await this.driver.manage().setTimeouts({ script: 120_000 });
    await this.driver.manage().window().setRect({ width: 1024, height: 700 });
    await vi.waitUntil(() => this.count(awaited), STARTING);
  }

  async restart(awaited?: string) {
    if (await this.#quit()) return this.#launch(awaited);
    await this.#stopServer();
    await this.open(this.#variables, awaited);
  }

  /** WebKit's driver now and then never answers a request to quit. */
  #quit() {
    const answered = this.driver?.quit().then(() => true);
    answered?.catch(() => {});
    return Promise.race([answered, setTimeout(20_000, false, { ref: false })]);
  }

  async #stopServer() {
    if (this.#server?.kill()) await once(this.#server, 'exit');
  }

  async close() {
    try {
      await this.#quit();
    } finally {
      await this.#stopServer();
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  texts(selector: string): Promise<string[]> {
    const script = `return [...document.querySelectorAll(arguments[0])]
      .map((element) => (element.innerText ?? '').replace(/\\s+/g, ' ').trim())`;
    return this.driver.executeScript(script, selector);
  }

  async count(selector: string) {
    return (await this.texts(selector)).length;
  }

  /** Waits for an element with this text, and gives the last such. */
  async find(selector: string, text: string | RegExp = '') {
    const fits = (own: string) => (typeof text === 'string' ? own.includes(text) : text.test(own));
    let index = -1;
    const look = async () => {
      const texts = await this.texts(selector);
      index = texts.findLastIndex(fits);
      return index >= 0 || texts;
    };
    await expect.poll(look, { message: `Looking for ${text} in ${selector}` }).toBe(true);
    return (await this.driver.findElements(By.css(selector)))[index];
  }

  async click(selector: string, text?: string | RegExp) {
    const target = await this.find(selector, text);
    // WebDriver scrolls only to what is outside the window, not to what a scrolling pane hides.
    await this.driver.executeScript('arguments[0].scrollIntoView({ block: "nearest" })', target);
    await target.click();
  }

  /** Replaces what a field holds. */
  async type(selector: string, ...keys: string[]) {
    const field = await this.find(selector);
    await this.driver.executeScript('arguments[0].focus(); arguments[0].select()', field);
    await this.press(Key.BACK_SPACE, ...keys);
  }

  async press(...keys: string[]) {
    await (await this.driver.switchTo().activeElement()).sendKeys(...keys);
  }

  /** Does something that makes a request, and waits for the response. */
  async turn(action: () => Promise<unknown>) {
    const before = await this.count('article');
    await action();
    await expect.poll(() => this.count('article')).toBe(before + 1);
  }

  ask(question: string) {
    return this.turn(() => this.type('[aria-label="Question"]', question, Key.ENTER));
  }

  go(view: 'Ask' | 'Safety review' | 'Changes' | 'Study' | 'Data' | 'Audit trail' | 'Settings') {
    return this.click('[aria-label="Views"] button', view);
  }

  async newConversation() {
    await this.click('[aria-label="New conversation"]');
    await this.find('.welcome');
  }

  async closeDialogs() {
    while (await this.count('dialog'))
      await this.driver.executeScript('[...document.querySelectorAll("dialog")].at(-1)?.close()');
  }

  /** Answers the system's file dialog that has this title. */
  async chooseFile(path: string, title: string) {
    await promisify(execFile)('python3', [join(import.meta.dirname, 'type.py'), path, title]);
  }

  /** Saves a screenshot under the target folder, for a person to look at. */
  async photograph(name: string) {
    // Panes that scroll are painted a few frames after the rest.
    await this.driver.executeScript(
      'return (async () => { for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame) })()',
    );
    mkdirSync(SCREENSHOTS, { recursive: true });
    writeFileSync(join(SCREENSHOTS, `${name}.png`), await this.driver.takeScreenshot(), 'base64');
  }

  /** Checks and photographs the window in both themes. */
  async inspect(screen: string) {
    await expect.poll(() => this.count('.busy')).toBe(0);
    for (const theme of ['dark', 'light']) {
      await this.driver.executeScript('document.documentElement.dataset.theme = arguments[0]', theme);
      expect(await this.accessibilityFaults(), `${screen}, ${theme}`).toEqual([]);
      await this.photograph(`${screen} ${theme}`);
    }
    const overflowing = await this.driver.executeScript(
      'return [...document.querySelectorAll("body, main, .page, dialog")].some((box) => box.scrollWidth > box.clientWidth)',
    );
    expect(overflowing, `${screen} is wider than the window`).toBe(false);
  }

  /** What axe finds serious or critical in the window as it stands. */
  async accessibilityFaults(): Promise<string[]> {
    if (!(await this.driver.executeScript('return "axe" in window'))) await this.driver.executeScript(axe.source);
    const violations: axe.Result[] = await this.driver.executeScript(
      'return axe.run({ preload: false, resultTypes: ["violations"] }).then((found) => found.violations)',
    );
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
  }
}
