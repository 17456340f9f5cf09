// What `anchor migrate` runs: it creates the wallet's vault, unless that exists.

import { AnchorProvider, Program, web3 } from "@anchor-lang/core";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Purser } from "../idl/purser.ts";
import idl from "../idl/purser.json" with { type: "json" };

/** The id in the program's source. `anchor keys sync` changes it, and not the committed IDL's. */
function declaredId(): web3.PublicKey {
  const path = join(import.meta.dirname, "../programs/purser/src/lib.rs");
  const id = /^declare_id!\("(\w+)"\)/m.exec(readFileSync(path, "utf8"))?.[1];
  if (!id) throw new Error(`${path} declares no program id`);
  return new web3.PublicKey(id);
}

async function createFirstVault(provider: AnchorProvider): Promise<void> {
  const programId = declaredId();
  if (!(await provider.connection.getAccountInfo(programId, "confirmed"))?.executable) {
    throw new Error(`No program is deployed at ${programId}. Deploy it first: see docs/deploy.md`);
  }

  const program = new Program<Purser>({ ...idl, address: programId.toBase58() }, provider);
  const creator = provider.publicKey;
  const creation = program.methods.createVault().accounts({ creator, payer: creator });
  const { vault } = await creation.pubkeys();
  if (!vault) throw new Error("The IDL does not give the vault's seeds");

  const existing = await program.account.vault.fetchNullable(vault, "confirmed");
  if (existing) {
    console.log(`Vault ${vault} exists, and its owner is ${existing.owner}.`);
  } else {
    await creation.rpc({ commitment: "confirmed" });
    console.log(`Created vault ${vault}, and its owner is ${creator}.`);
  }
  console.log(`Next: purser init --program-id ${programId} --per-tx AMOUNT --daily AMOUNT`);
}

// Anchor does not await this, so it reports its own failure.
const migrate = (provider: AnchorProvider): Promise<void> =>
  createFirstVault(provider).catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  });

export { migrate as "module.exports" };
