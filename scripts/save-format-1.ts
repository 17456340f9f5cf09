// Has the first release write one of everything that users store, and saves it for the tests.
// Usage: node scripts/save-format-1.ts PURSER FOLDER   PURSER is a binary of commit 2598a7f.
// Every key's seed is one byte repeated, so the tests derive the keys and none is saved.

import { spawn } from "node:child_process";
import { createPrivateKey, createPublicKey } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { json, text } from "node:stream/consumers";

type Call = { id: number; method: string; params: string[] };
type Listed = { signature: string };
type Transaction = { transaction: { message: { accountKeys: string[] } } };
type Account = { executable: boolean; owner: string };

const [binary = "", folder = ""] = process.argv.slice(2).map((each) => path.resolve(each));
const CLUSTER_PORT = 18899;
const TOKEN_PROGRAM = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA";
// A test's cluster can only move forward, and must be able to reach the day of the last payments.
const FIRST_DAY = Date.UTC(2100, 0, 1);
const SECOND_DAY = Date.UTC(2100, 0, 2, 12);

using work = fs.mkdtempDisposableSync(path.join(tmpdir(), "purser-"));
process.chdir(work.path);
const env = { PATH: process.env.PATH, HOME: work.path, PURSER_HOME: path.resolve("home") };

const cluster = spawn(binary, ["localnet", "--port", `${CLUSTER_PORT}`], { env });
process.on("exit", () => cluster.kill());
await once(cluster.stdout, "data");

async function rpc<T>(method: string, ...params: unknown[]): Promise<T> {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const answer = JSON.parse(await post(body));
  if (answer.error) throw new Error(`${method}: ${answer.error.message}`);
  return answer.result;
}

async function post(body: string): Promise<string> {
  const headers = { "content-type": "application/json" };
  const url = `http://127.0.0.1:${CLUSTER_PORT}`;
  return (await fetch(url, { method: "POST", headers, body })).text();
}

// A node that can lose the next transaction for good, or have its sender die once it has landed.
let fault: "lose" | "kill" | undefined;
let running: ReturnType<typeof spawn>;
const lost = new Set<string | undefined>();
const node = createServer(async (request, response) => {
  const call = (await json(request)) as Call;
  const isSend = call.method === "sendTransaction";
  if (isSend && fault === "lose") lost.add(call.params[0]);
  if (isSend && lost.has(call.params[0])) return void response.writeHead(503).end();
  const answer = await post(JSON.stringify(call));
  if (isSend && fault === "kill") running.kill("SIGKILL");
  response.end(answer);
});
await once(node.listen(0, "127.0.0.1").unref(), "listening");
const url = `http://127.0.0.1:${(node.address() as AddressInfo).port}`;

async function purser(line: string, exitCode: number | null = 0): Promise<string> {
  const words = ["--url", url, "--output", "json", ...line.split(" ")];
  const child = (running = spawn(binary, words, { env, stdio: ["ignore", "pipe", "inherit"] }));
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  if (code !== exitCode) throw new Error(`${line} exited with ${code}: ${output}`);
  return output;
}

const agent = async (line: string, exitCode?: number | null) => purser(`${line} --yes`, exitCode);
const owner = async (line: string) => JSON.parse(await agent(`${line} -k owner.json`));

async function key(file: string, byte: number): Promise<string> {
  const seed = Buffer.alloc(32, byte);
  const pkcs8 = Buffer.concat([Buffer.from("302e020100300506032b657004220420", "hex"), seed]);
  const secret = createPrivateKey({ key: pkcs8, format: "der", type: "pkcs8" });
  const spki = createPublicKey(secret).export({ format: "der", type: "spki" });
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(file, JSON.stringify([...seed, ...spki.subarray(-32)]), { mode: 0o600 });
  return JSON.parse(await purser(`address -k ${file}`)).address;
}

async function payMany(profile: string, prefix: string, count: number, amount: string) {
  const rows = Array.from({ length: count }, (_, n) => `ada,${amount},${prefix}-${n + 1}\n`);
  fs.writeFileSync("many.csv", `recipient,amount,id\n${rows.join("")}`);
  await agent(`pay --batch many.csv --profile ${profile}`);
}

const ownerAddress = await key("owner.json", 1);
await key("home/agent.json", 2);
await key("home/profiles/shop/agent.json", 3);
const attester = await key("attester.json", 4);
const approver = await key("approver.json", 5);
const guardian = await key("guardian.json", 6);
const ada = await key("ada.json", 7);
const grace = await key("grace.json", 8);
const customer = await key("customer.json", 9);
const mint = await key("mint.json", 10);

await rpc("surfnet_timeTravel", { absoluteTimestamp: FIRST_DAY });
await Promise.all(
  [ownerAddress, attester, approver].map(async (wallet) =>
    rpc("surfnet_setAccount", wallet, { lamports: 100e9 }),
  ),
);
// An initialised mint with 6 decimals and no authorities.
const mintData = Buffer.alloc(82);
mintData.writeBigUInt64LE(10_000_000_000n, 36);
mintData.set([6, 1], 44);
await rpc("surfnet_setAccount", mint, {
  lamports: 1e7,
  owner: TOKEN_PROGRAM,
  data: mintData.toString("hex"),
});
await rpc("surfnet_setTokenAccount", ownerAddress, mint, { amount: 10e9 });

const { vault } = await owner(
  `init --per-tx 0.5 --daily 2 --daily-count 16 --per-recipient 1.5 --total 100 --step 0.001 ` +
    `--approval-above 0.3 --expires 2101-01-01 --deposit 10 ` +
    `--recipient ada=${ada} --recipient grace=${grace}`,
);
await owner(
  `init --profile shop --mint ${mint} --symbol USDX --alias $ --per-tx 500 --daily 1000 ` +
    `--daily-count 16 --refunds --deposit 2000 --recipient ada=${ada}`,
);
await owner(`role add attester ${attester}`);
await owner(`role add approver ${approver}`);
await owner(`role add guardian ${guardian}`);
const config = fs.readFileSync("home/config.toml", "utf8");
fs.writeFileSync(
  "home/config.toml",
  config.replace("[setup]", "max_priority_fee = 777\n\n[setup]") +
    '\n[model]\nbase_url = "http://127.0.0.1:11434/v1"\nmodel = "small"\n',
);

// The first day's payments are those that the ledgers forget.
fs.writeFileSync("payroll.csv", "recipient,amount\nada,0.01\ngrace,0.02\n");
fs.writeFileSync("bonus.csv", "recipient,amount\nada,0.011\ngrace,0.021\n");
await payMany("default", "old", 10, "0.005");
await payMany("shop", "old", 12, "1.5");
await agent("pay --batch bonus.csv");
fault = "lose";
await agent("pay --to ada --amount 0.006 --id expired --timeout 2", 5);
fault = undefined;

await rpc("surfnet_timeTravel", { absoluteTimestamp: SECOND_DAY });
await agent("reconcile");
await payMany("default", "new", 4, "0.007");
await payMany("shop", "new", 6, "2.5");
await agent("pay --batch payroll.csv");
await owner("policy set --per-tx 0.02");
await agent("pay --batch bonus.csv --again", 3);
await owner("policy set --per-tx 0.5");
await owner("withdraw 0.25");

const attest = async (line: string) => agent(`order record ${line} --profile shop -k attester.json`);
await attest(`1001 --customer ${customer} --paid 400 --status delivered`);
await attest(`1002 --customer ${customer} --paid 80 --status delivered`);
await agent("refund 1001 --amount 50 --profile shop");

// What follows is what the watcher has yet to announce.
await purser("watch --once");
await agent("pay --to ada --amount 0.05 --id lunch --note 午饭");
await agent("pay --to ada --amount 0.6 --id refused", 3);
await purser("pay --to ada --amount 0.008 --id declined", 3);
await agent("pay --to ada --amount 0.35 --id waiting", 4);
const { proposal } = JSON.parse(await agent("pay --to grace --amount 0.4 --id approved", 4));

// Over MCP, this release takes a new id with an open payment's terms for another name of it.
const mcp = spawn(binary, ["--url", url, "mcp"], { env });
const tell = (message: object) => mcp.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const client = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "", version: "" } };
tell({ id: 1, method: "initialize", params: client });
await once(mcp.stdout, "data");
tell({ method: "notifications/initialized" });
const alias = { recipient: "grace", amount: "0.4", id: "alias" };
tell({ id: 2, method: "tools/call", params: { name: "request_payment", arguments: alias } });
await once(mcp.stdout, "data");
mcp.stdin.end();
await once(mcp, "exit");
await agent(`approve ${proposal} --ticket SUP-1 --expires 30d -k approver.json`);

// `script` gives it a terminal, where it dies while it waits for a yes.
const question = `${binary} --url ${url} pay --to ada --amount 0.009 --id reserved`;
const asking = spawn("script", ["-qc", question, "/dev/null"], { env });
for await (const said of asking.stdout) if (`${said}`.includes("[y/N]")) break;
asking.kill("SIGKILL");

fault = "lose";
await agent("pay --to ada --amount 0.012 --id lost --timeout 2", 5);
fault = "kill";
await agent("pay --to ada --amount 0.013 --id landed --timeout 3", null);
fault = undefined;
await new Promise((resolve) => setTimeout(resolve, 2000));

function save(name: string, contents: string | Buffer) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), contents);
}
const lines = (values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

for (const file of fs.globSync(["home/**/{config.toml,journal.sqlite}", "home/watch/*.sqlite"])) {
  if (file.endsWith(".sqlite")) {
    using database = new DatabaseSync(file);
    database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }
  save(file, fs.readFileSync(file));
}
for (const file of ["payroll.csv", "bonus.csv"]) save(file, fs.readFileSync(file));

const listed = (await rpc<Listed[]>("getSignaturesForAddress", vault)).toReversed();
const transactions = await Promise.all(
  listed.map(async (listing) => ({
    listing,
    details: await rpc<Transaction>("getTransaction", listing.signature, { encoding: "json" }),
  })),
);
save("transactions.jsonl", lines(transactions));

const addresses = new Set(transactions.flatMap(({ details }) => details.transaction.message.accountKeys));
const accounts = await Promise.all(
  addresses.values().map(async (address) => {
    const read = await rpc<{ value: Account | null }>("getAccountInfo", address, { encoding: "base64" });
    return { address, account: read.value };
  }),
);
const isUsers = (account: Account | null) =>
  account && !account.executable && !account.owner.startsWith("Sysvar");
save("accounts.jsonl", lines(accounts.filter(({ account }) => isUsers(account))));

const answers: unknown[] = [];
for (const command of [
  "policy show",
  "policy show --profile shop",
  "recipient list",
  "role list",
  "approvals",
  "proposals",
  "order show 1001 --profile shop",
  "order show 1002 --profile shop",
  "history --limit 100",
  "history --limit 100 --profile shop",
  "history --chain",
]) {
  // oxlint-disable-next-line no-await-in-loop -- they share one journal and one cache
  answers.push({ command, answer: JSON.parse(await purser(command)) });
}
save("answers.jsonl", lines(answers));
cluster.kill();
node.closeAllConnections();
