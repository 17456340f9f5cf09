/**
 * Program IDL in camelCase format in order to be used in JS/TS.
 *
 * Note that this is only a type helper and is not the actual IDL. The original
 * IDL can be found at `target/idl/purser.json`.
 */
export type Purser = {
  "address": "Purser3mxS3mi4KKvCmom9mkoG58LczwvWW9KD3mxS3",
  "metadata": {
    "name": "purser",
    "version": "0.1.0",
    "spec": "0.1.0",
    "description": "A Solana vault that lets an AI agent pay only within its owner's rules"
  },
  "instructions": [
    {
      "name": "acceptOwnership",
      "docs": [
        "Makes the pending owner the owner."
      ],
      "discriminator": [
        14
      ],
      "accounts": [
        {
          "name": "newOwner",
          "signer": true
        },
        {
          "name": "vault",
          "writable": true
        }
      ],
      "args": []
    },
    {
      "name": "addRecipients",
      "docs": [
        "Approves recipients under public names."
      ],
      "discriminator": [
        7
      ],
      "accounts": [
        {
          "name": "edit",
          "accounts": [
            {
              "name": "owner",
              "signer": true,
              "relations": [
                "vault"
              ]
            },
            {
              "name": "vault",
              "relations": [
                "policy"
              ]
            },
            {
              "name": "policy",
              "writable": true
            }
          ]
        },
        {
          "name": "payer",
          "writable": true,
          "signer": true
        },
        {
          "name": "systemProgram",
          "address": "11111111111111111111111111111111"
        }
      ],
      "args": [
        {
          "name": "revision",
          "type": "u64"
        },
        {
          "name": "recipients",
          "type": {
            "vec": {
              "defined": {
                "name": "newRecipient"
              }
            }
          }
        }
      ]
    },
    {
      "name": "addRole",
      "docs": [
        "Names a guardian, approver or attester, or offers the vault to a new owner."
      ],
      "discriminator": [
        12
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault",
          "writable": true
        }
      ],
      "args": [
        {
          "name": "revision",
          "type": "u64"
        },
        {
          "name": "role",
          "type": {
            "defined": {
              "name": "role"
            }
          }
        },
        {
          "name": "key",
          "type": "pubkey"
        }
      ]
    },
    {
      "name": "approve",
      "docs": [
        "Approves one exact payment, once."
      ],
      "discriminator": [
        18
      ],
      "accounts": [
        {
          "name": "approver",
          "signer": true
        },
        {
          "name": "vault",
          "relations": [
            "policy"
          ]
        },
        {
          "name": "policy"
        },
        {
          "name": "approval",
          "writable": true
        },
        {
          "name": "payer",
          "writable": true,
          "signer": true
        },
        {
          "name": "systemProgram",
          "address": "11111111111111111111111111111111"
        }
      ],
      "args": [
        {
          "name": "approval",
          "type": {
            "defined": {
              "name": "newApproval"
            }
          }
        }
      ]
    },
    {
      "name": "closeOrder",
      "docs": [
        "Closes an order that is not refunded and credits its rent to the vault."
      ],
      "discriminator": [
        21
      ],
      "accounts": [
        {
          "name": "attester",
          "signer": true
        },
        {
          "name": "vault",
          "writable": true,
          "relations": [
            "order"
          ]
        },
        {
          "name": "order",
          "writable": true
        }
      ],
      "args": []
    },
    {
      "name": "closePolicy",
      "docs": [
        "Ends a policy for good and credits its rent to the vault."
      ],
      "discriminator": [
        6
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault",
          "writable": true,
          "relations": [
            "policy"
          ]
        },
        {
          "name": "policy",
          "writable": true
        }
      ],
      "args": [
        {
          "name": "revision",
          "type": "u64"
        }
      ]
    },
    {
      "name": "closeTokenAccount",
      "docs": [
        "Closes an empty token account of the vault and credits its rent to the vault."
      ],
      "discriminator": [
        17
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault",
          "writable": true
        },
        {
          "name": "account",
          "writable": true
        },
        {
          "name": "tokenProgram"
        }
      ],
      "args": []
    },
    {
      "name": "createPolicy",
      "docs": [
        "Gives one agent a budget in one asset."
      ],
      "discriminator": [
        3
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault",
          "writable": true
        },
        {
          "name": "policy",
          "writable": true,
          "pda": {
            "seeds": [
              {
                "kind": "const",
                "value": [
                  112,
                  111,
                  108,
                  105,
                  99,
                  121
                ]
              },
              {
                "kind": "account",
                "path": "vault"
              },
              {
                "kind": "account",
                "path": "vault"
              }
            ]
          }
        },
        {
          "name": "payer",
          "writable": true,
          "signer": true
        },
        {
          "name": "systemProgram",
          "address": "11111111111111111111111111111111"
        },
        {
          "name": "mint",
          "docs": [
            "Absent for SOL."
          ],
          "optional": true
        }
      ],
      "args": [
        {
          "name": "policy",
          "type": {
            "defined": {
              "name": "newPolicy"
            }
          }
        }
      ]
    },
    {
      "name": "createVault",
      "docs": [
        "Creates the signer's vault."
      ],
      "discriminator": [
        2
      ],
      "accounts": [
        {
          "name": "creator",
          "docs": [
            "Becomes the owner. It may be a PDA, which is why another account pays."
          ],
          "signer": true
        },
        {
          "name": "vault",
          "writable": true,
          "pda": {
            "seeds": [
              {
                "kind": "const",
                "value": [
                  118,
                  97,
                  117,
                  108,
                  116
                ]
              },
              {
                "kind": "account",
                "path": "creator"
              }
            ]
          }
        },
        {
          "name": "payer",
          "writable": true,
          "signer": true
        },
        {
          "name": "systemProgram",
          "address": "11111111111111111111111111111111"
        }
      ],
      "args": []
    },
    {
      "name": "growPolicy",
      "docs": [
        "Makes room in the ledger, by at most 128 payments a call."
      ],
      "discriminator": [
        5
      ],
      "accounts": [
        {
          "name": "edit",
          "accounts": [
            {
              "name": "owner",
              "signer": true,
              "relations": [
                "vault"
              ]
            },
            {
              "name": "vault",
              "relations": [
                "policy"
              ]
            },
            {
              "name": "policy",
              "writable": true
            }
          ]
        },
        {
          "name": "payer",
          "writable": true,
          "signer": true
        },
        {
          "name": "systemProgram",
          "address": "11111111111111111111111111111111"
        }
      ],
      "args": [
        {
          "name": "capacity",
          "type": "u16"
        }
      ]
    },
    {
      "name": "pause",
      "docs": [
        "Stops one policy, or the whole vault when no policy is given."
      ],
      "discriminator": [
        10
      ],
      "accounts": [
        {
          "name": "authority",
          "signer": true
        },
        {
          "name": "vault",
          "writable": true,
          "relations": [
            "policy"
          ]
        },
        {
          "name": "policy",
          "writable": true,
          "optional": true
        }
      ],
      "args": []
    },
    {
      "name": "recordOrder",
      "docs": [
        "Records an order, or overwrites one that is not refunded, whatever it holds. See `set_order`."
      ],
      "discriminator": [
        20
      ],
      "accounts": [
        {
          "name": "attester",
          "signer": true
        },
        {
          "name": "vault"
        },
        {
          "name": "order",
          "writable": true
        },
        {
          "name": "payer",
          "writable": true,
          "signer": true
        },
        {
          "name": "systemProgram",
          "address": "11111111111111111111111111111111"
        }
      ],
      "args": [
        {
          "name": "id",
          "type": {
            "defined": {
              "name": "paymentId"
            }
          }
        },
        {
          "name": "terms",
          "type": {
            "defined": {
              "name": "orderTerms"
            }
          }
        }
      ]
    },
    {
      "name": "removeRecipient",
      "docs": [
        "Takes a recipient off the list. What it was paid still counts."
      ],
      "discriminator": [
        8
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault",
          "relations": [
            "policy"
          ]
        },
        {
          "name": "policy",
          "writable": true
        }
      ],
      "args": [
        {
          "name": "revision",
          "type": "u64"
        },
        {
          "name": "address",
          "type": "pubkey"
        }
      ]
    },
    {
      "name": "removeRole",
      "docs": [
        "Undoes `add_role`."
      ],
      "discriminator": [
        13
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault",
          "writable": true
        }
      ],
      "args": [
        {
          "name": "revision",
          "type": "u64"
        },
        {
          "name": "role",
          "type": {
            "defined": {
              "name": "role"
            }
          }
        },
        {
          "name": "key",
          "type": "pubkey"
        }
      ]
    },
    {
      "name": "resume",
      "docs": [
        "Undoes `pause`. The revision is that of the policy, or else of the vault."
      ],
      "discriminator": [
        11
      ],
      "accounts": [
        {
          "name": "authority",
          "signer": true
        },
        {
          "name": "vault",
          "writable": true,
          "relations": [
            "policy"
          ]
        },
        {
          "name": "policy",
          "writable": true,
          "optional": true
        }
      ],
      "args": [
        {
          "name": "revision",
          "type": "u64"
        }
      ]
    },
    {
      "name": "revoke",
      "docs": [
        "Closes an approval, live or dead, and credits its rent to the vault."
      ],
      "discriminator": [
        19
      ],
      "accounts": [
        {
          "name": "approver",
          "signer": true
        },
        {
          "name": "vault",
          "writable": true,
          "relations": [
            "approval"
          ]
        },
        {
          "name": "approval",
          "writable": true
        }
      ],
      "args": []
    },
    {
      "name": "setAgent",
      "docs": [
        "Replaces the agent's key. What the old key spent still counts."
      ],
      "discriminator": [
        9
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault",
          "relations": [
            "policy"
          ]
        },
        {
          "name": "policy",
          "writable": true
        }
      ],
      "args": [
        {
          "name": "revision",
          "type": "u64"
        },
        {
          "name": "agent",
          "type": "pubkey"
        }
      ]
    },
    {
      "name": "setOrder",
      "docs": [
        "Records or corrects an order only if it still holds `expected`, which is absent for a new one."
      ],
      "discriminator": [
        22
      ],
      "accounts": [
        {
          "name": "attester",
          "signer": true
        },
        {
          "name": "vault"
        },
        {
          "name": "order",
          "writable": true
        },
        {
          "name": "payer",
          "writable": true,
          "signer": true
        },
        {
          "name": "systemProgram",
          "address": "11111111111111111111111111111111"
        }
      ],
      "args": [
        {
          "name": "id",
          "type": {
            "defined": {
              "name": "paymentId"
            }
          }
        },
        {
          "name": "expected",
          "type": {
            "option": {
              "defined": {
                "name": "orderTerms"
              }
            }
          }
        },
        {
          "name": "terms",
          "type": {
            "defined": {
              "name": "orderTerms"
            }
          }
        }
      ]
    },
    {
      "name": "setPolicy",
      "docs": [
        "Replaces a policy's limits and other settings."
      ],
      "discriminator": [
        4
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault",
          "relations": [
            "policy"
          ]
        },
        {
          "name": "policy",
          "writable": true
        }
      ],
      "args": [
        {
          "name": "revision",
          "type": "u64"
        },
        {
          "name": "settings",
          "type": {
            "defined": {
              "name": "settings"
            }
          }
        }
      ]
    },
    {
      "name": "spend",
      "docs": [
        "Pays one request, if every rule allows it. The agent's only instruction."
      ],
      "discriminator": [
        1
      ],
      "accounts": [
        {
          "name": "agent",
          "signer": true
        },
        {
          "name": "vault",
          "writable": true
        },
        {
          "name": "policy",
          "writable": true
        },
        {
          "name": "destination",
          "writable": true
        },
        {
          "name": "source",
          "writable": true,
          "optional": true
        },
        {
          "name": "mint",
          "optional": true
        },
        {
          "name": "tokenProgram",
          "optional": true
        },
        {
          "name": "order",
          "writable": true,
          "optional": true
        },
        {
          "name": "approval",
          "writable": true,
          "optional": true
        }
      ],
      "args": [
        {
          "name": "request",
          "type": {
            "defined": {
              "name": "request"
            }
          }
        }
      ]
    },
    {
      "name": "withdraw",
      "docs": [
        "Takes SOL out of the vault, paused or not."
      ],
      "discriminator": [
        15
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault",
          "writable": true
        },
        {
          "name": "destination",
          "writable": true
        }
      ],
      "args": [
        {
          "name": "amount",
          "type": "u64"
        }
      ]
    },
    {
      "name": "withdrawTokens",
      "docs": [
        "Takes tokens out of any account that the vault owns. A hook's accounts follow the named ones."
      ],
      "discriminator": [
        16
      ],
      "accounts": [
        {
          "name": "owner",
          "signer": true,
          "relations": [
            "vault"
          ]
        },
        {
          "name": "vault"
        },
        {
          "name": "source",
          "writable": true
        },
        {
          "name": "mint"
        },
        {
          "name": "destination",
          "writable": true
        },
        {
          "name": "tokenProgram"
        }
      ],
      "args": [
        {
          "name": "amount",
          "type": "u64"
        }
      ]
    }
  ],
  "accounts": [
    {
      "name": "approval",
      "discriminator": [
        233,
        9,
        153,
        49,
        11,
        222,
        59,
        130
      ]
    },
    {
      "name": "order",
      "discriminator": [
        134,
        173,
        223,
        185,
        77,
        86,
        28,
        51
      ]
    },
    {
      "name": "policy",
      "discriminator": [
        222,
        135,
        7,
        163,
        235,
        177,
        33,
        68
      ]
    },
    {
      "name": "vault",
      "discriminator": [
        211,
        8,
        232,
        43,
        2,
        152,
        117,
        119
      ]
    }
  ],
  "events": [
    {
      "name": "agentSet",
      "discriminator": [
        9
      ]
    },
    {
      "name": "approved",
      "discriminator": [
        17
      ]
    },
    {
      "name": "orderClosed",
      "discriminator": [
        20
      ]
    },
    {
      "name": "orderRecorded",
      "discriminator": [
        19
      ]
    },
    {
      "name": "ownerChanged",
      "discriminator": [
        14
      ]
    },
    {
      "name": "paused",
      "discriminator": [
        10
      ]
    },
    {
      "name": "policyClosed",
      "discriminator": [
        6
      ]
    },
    {
      "name": "policyCreated",
      "discriminator": [
        3
      ]
    },
    {
      "name": "policyGrown",
      "discriminator": [
        5
      ]
    },
    {
      "name": "policySet",
      "discriminator": [
        4
      ]
    },
    {
      "name": "recipientAdded",
      "discriminator": [
        7
      ]
    },
    {
      "name": "recipientRemoved",
      "discriminator": [
        8
      ]
    },
    {
      "name": "resumed",
      "discriminator": [
        11
      ]
    },
    {
      "name": "revoked",
      "discriminator": [
        18
      ]
    },
    {
      "name": "roleAdded",
      "discriminator": [
        12
      ]
    },
    {
      "name": "roleRemoved",
      "discriminator": [
        13
      ]
    },
    {
      "name": "spent",
      "discriminator": [
        1
      ]
    },
    {
      "name": "tokenAccountClosed",
      "discriminator": [
        16
      ]
    },
    {
      "name": "vaultCreated",
      "discriminator": [
        2
      ]
    },
    {
      "name": "withdrawn",
      "discriminator": [
        15
      ]
    }
  ],
  "errors": [
    {
      "code": 6000,
      "name": "alreadyPaid",
      "msg": "This payment was already made"
    },
    {
      "code": 6001,
      "name": "idConflict",
      "msg": "This id was used for a payment with other terms"
    },
    {
      "code": 6002,
      "name": "requestTooOld",
      "msg": "The ledger does not cover every payment since checked_through"
    },
    {
      "code": 6003,
      "name": "notTheAgent",
      "msg": "The signer is not this policy's agent, or holds another role in the vault"
    },
    {
      "code": 6004,
      "name": "paused",
      "msg": "The vault or this policy is paused"
    },
    {
      "code": 6005,
      "name": "policyExpired",
      "msg": "The policy has expired"
    },
    {
      "code": 6006,
      "name": "amountInvalid",
      "msg": "The amount must be above zero"
    },
    {
      "code": 6007,
      "name": "amountPrecision",
      "msg": "The amount is not a multiple of the policy's step"
    },
    {
      "code": 6008,
      "name": "recipientNotApproved",
      "msg": "The recipient is not approved"
    },
    {
      "code": 6009,
      "name": "orderAlreadyRefunded",
      "msg": "The order was already refunded"
    },
    {
      "code": 6010,
      "name": "orderNotRefundable",
      "msg": "The order is not delivered, or this policy cannot refund it"
    },
    {
      "code": 6011,
      "name": "amountExceedsOrder",
      "msg": "The amount is more than was paid for the order"
    },
    {
      "code": 6012,
      "name": "perTxLimit",
      "msg": "The amount is over the limit for one payment"
    },
    {
      "code": 6013,
      "name": "dailyLimit",
      "msg": "The number of payments in 24 hours is at its limit"
    },
    {
      "code": 6014,
      "name": "dailyAmountLimit",
      "msg": "The amount is over what is left of the 24-hour limit"
    },
    {
      "code": 6015,
      "name": "recipientLimit",
      "msg": "The amount is over what is left of this recipient's 24-hour limit"
    },
    {
      "code": 6016,
      "name": "totalLimit",
      "msg": "The amount is over what is left of the lifetime limit"
    },
    {
      "code": 6017,
      "name": "assetUnsupported",
      "msg": "The token cannot be paid exactly as asked"
    },
    {
      "code": 6018,
      "name": "recipientCannotReceive",
      "msg": "The recipient cannot receive this asset"
    },
    {
      "code": 6019,
      "name": "insufficientFunds",
      "msg": "The vault holds too little"
    },
    {
      "code": 6020,
      "name": "belowRentMinimum",
      "msg": "The recipient would hold less than an account's rent"
    },
    {
      "code": 6021,
      "name": "approvalRequired",
      "msg": "The payment needs an approval"
    },
    {
      "code": 6022,
      "name": "operatorNotAllowed",
      "msg": "Only the owner or an approver, and never the agent, may do this"
    },
    {
      "code": 6023,
      "name": "ticketMissing",
      "msg": "An approval needs a ticket"
    },
    {
      "code": 6024,
      "name": "expiryInvalid",
      "msg": "An approval must expire in the future, within 30 days"
    },
    {
      "code": 6025,
      "name": "notTheOwner",
      "msg": "Only the owner may do this"
    },
    {
      "code": 6026,
      "name": "notAGuardian",
      "msg": "Only the owner or a guardian may pause"
    },
    {
      "code": 6027,
      "name": "notAnAttester",
      "msg": "Only the owner or an attester may keep orders"
    },
    {
      "code": 6028,
      "name": "notThePendingOwner",
      "msg": "Only the pending owner may accept the vault"
    },
    {
      "code": 6029,
      "name": "wrongAccount",
      "msg": "An account belongs to another vault, policy or asset"
    },
    {
      "code": 6030,
      "name": "staleRevision",
      "msg": "The account was edited after this change was made"
    },
    {
      "code": 6031,
      "name": "limitsInvalid",
      "msg": "Limits and the step must be above zero, with at most 1,024 payments a day"
    },
    {
      "code": 6032,
      "name": "ledgerTooSmall",
      "msg": "The ledger must grow before the count limit can be this high"
    },
    {
      "code": 6033,
      "name": "capacityInvalid",
      "msg": "A ledger only grows, by at most 128 payments a step, up to 1,024"
    },
    {
      "code": 6034,
      "name": "tooManyRecipients",
      "msg": "A policy holds at most 1,024 recipients"
    },
    {
      "code": 6035,
      "name": "recipientExists",
      "msg": "A recipient already has this name or address"
    },
    {
      "code": 6036,
      "name": "recipientNotFound",
      "msg": "No recipient has this address"
    },
    {
      "code": 6037,
      "name": "ownAccount",
      "msg": "The vault cannot pay itself"
    },
    {
      "code": 6038,
      "name": "nameInvalid",
      "msg": "A name is empty, too long or holds a control character"
    },
    {
      "code": 6039,
      "name": "roleOverlap",
      "msg": "An agent cannot hold another role in the vault"
    },
    {
      "code": 6040,
      "name": "roleExists",
      "msg": "The key already holds this role"
    },
    {
      "code": 6041,
      "name": "roleNotFound",
      "msg": "The key does not hold this role"
    },
    {
      "code": 6042,
      "name": "roleFull",
      "msg": "A vault has at most 8 approvers, 4 guardians, 4 attesters and 1 pending owner"
    }
  ],
  "types": [
    {
      "name": "agentSet",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "agent",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "approval",
      "docs": [
        "Permission for one exact payment above a policy's threshold. `spend` consumes it."
      ],
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "version",
            "type": "u8"
          },
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "id",
            "type": {
              "defined": {
                "name": "paymentId"
              }
            }
          },
          {
            "name": "recipient",
            "type": "pubkey"
          },
          {
            "name": "amount",
            "type": "u64"
          },
          {
            "name": "ticketHash",
            "type": {
              "array": [
                "u8",
                32
              ]
            }
          },
          {
            "name": "approver",
            "type": "pubkey"
          },
          {
            "name": "vaultRevision",
            "docs": [
              "The vault's revision when this was approved."
            ],
            "type": "u64"
          },
          {
            "name": "expiresAt",
            "docs": [
              "The first Unix second at which it no longer holds."
            ],
            "type": "i64"
          },
          {
            "name": "order",
            "docs": [
              "The order's account, for a refund."
            ],
            "type": {
              "option": "pubkey"
            }
          }
        ]
      }
    },
    {
      "name": "approved",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "id",
            "type": {
              "defined": {
                "name": "paymentId"
              }
            }
          },
          {
            "name": "approver",
            "type": "pubkey"
          },
          {
            "name": "ticketHash",
            "type": {
              "array": [
                "u8",
                32
              ]
            }
          }
        ]
      }
    },
    {
      "name": "limits",
      "docs": [
        "Amounts are in base units. A limit that is not wanted is set to the largest number, never to zero."
      ],
      "repr": {
        "kind": "c"
      },
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "perTx",
            "type": "u64"
          },
          {
            "name": "daily",
            "docs": [
              "Over any 24 hours, like the next two."
            ],
            "type": "u64"
          },
          {
            "name": "dailyCount",
            "type": "u64"
          },
          {
            "name": "perRecipient",
            "type": "u64"
          },
          {
            "name": "total",
            "docs": [
              "Over the policy's life."
            ],
            "type": "u64"
          },
          {
            "name": "approvalAbove",
            "docs": [
              "A payment that takes its recipient's 24-hour total above this needs an approval."
            ],
            "type": "u64"
          },
          {
            "name": "step",
            "docs": [
              "Every amount is a multiple of this."
            ],
            "type": "u64"
          },
          {
            "name": "expiresAt",
            "docs": [
              "The first Unix second at which the policy no longer pays."
            ],
            "type": "i64"
          }
        ]
      }
    },
    {
      "name": "member",
      "serialization": "bytemuck",
      "repr": {
        "kind": "c"
      },
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "key",
            "type": "pubkey"
          },
          {
            "name": "since",
            "docs": [
              "The revision at which the key got the role."
            ],
            "type": "u64"
          },
          {
            "name": "role",
            "type": "u8"
          },
          {
            "name": "padding",
            "type": {
              "array": [
                "u8",
                7
              ]
            }
          }
        ]
      }
    },
    {
      "name": "newApproval",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "id",
            "type": {
              "defined": {
                "name": "paymentId"
              }
            }
          },
          {
            "name": "recipient",
            "type": "pubkey"
          },
          {
            "name": "amount",
            "type": "u64"
          },
          {
            "name": "order",
            "docs": [
              "The order's account, for a refund."
            ],
            "type": {
              "option": "pubkey"
            }
          },
          {
            "name": "ticketHash",
            "docs": [
              "A hash of the approver's reference for the decision. Zeros mean that there is none."
            ],
            "type": {
              "array": [
                "u8",
                32
              ]
            }
          },
          {
            "name": "expiresAt",
            "type": "i64"
          }
        ]
      }
    },
    {
      "name": "newPolicy",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "agent",
            "type": "pubkey"
          },
          {
            "name": "symbol",
            "docs": [
              "What people call the token. A policy in SOL ignores it."
            ],
            "type": "string"
          },
          {
            "name": "settings",
            "docs": [
              "For more than 120 payments a day, start lower, then `grow_policy` and `set_policy`."
            ],
            "type": {
              "defined": {
                "name": "settings"
              }
            }
          }
        ]
      }
    },
    {
      "name": "newRecipient",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "address",
            "type": "pubkey"
          },
          {
            "name": "name",
            "type": "string"
          }
        ]
      }
    },
    {
      "name": "order",
      "docs": [
        "A purchase that may be refunded. It belongs to the vault, so two agents cannot both refund it."
      ],
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "version",
            "type": "u8"
          },
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "id",
            "docs": [
              "A hash of the order number. It is also the payment id of the order's refund."
            ],
            "type": {
              "defined": {
                "name": "paymentId"
              }
            }
          },
          {
            "name": "refunded",
            "docs": [
              "What `spend` refunded, in base units."
            ],
            "type": "u64"
          },
          {
            "name": "terms",
            "type": {
              "defined": {
                "name": "orderTerms"
              }
            }
          }
        ]
      }
    },
    {
      "name": "orderClosed",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "id",
            "type": {
              "defined": {
                "name": "paymentId"
              }
            }
          }
        ]
      }
    },
    {
      "name": "orderRecorded",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "id",
            "type": {
              "defined": {
                "name": "paymentId"
              }
            }
          },
          {
            "name": "terms",
            "type": {
              "defined": {
                "name": "orderTerms"
              }
            }
          }
        ]
      }
    },
    {
      "name": "orderStatus",
      "type": {
        "kind": "enum",
        "variants": [
          {
            "name": "paid"
          },
          {
            "name": "delivered"
          },
          {
            "name": "cancelled"
          },
          {
            "name": "refunded"
          }
        ]
      }
    },
    {
      "name": "orderTerms",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "customer",
            "type": "pubkey"
          },
          {
            "name": "paid",
            "docs": [
              "In base units."
            ],
            "type": "u64"
          },
          {
            "name": "status",
            "type": {
              "defined": {
                "name": "orderStatus"
              }
            }
          },
          {
            "name": "mint",
            "docs": [
              "Absent for SOL."
            ],
            "type": {
              "option": "pubkey"
            }
          }
        ]
      }
    },
    {
      "name": "ownerChanged",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "owner",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "paused",
      "docs": [
        "`account` is a vault or a policy."
      ],
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "account",
            "type": "pubkey"
          },
          {
            "name": "by",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "paymentId",
      "docs": [
        "A payment's name within its policy: a hash of what the caller calls it."
      ],
      "repr": {
        "kind": "c"
      },
      "type": {
        "kind": "struct",
        "fields": [
          {
            "array": [
              "u8",
              16
            ]
          }
        ]
      }
    },
    {
      "name": "policy",
      "docs": [
        "One agent's budget in one asset. In the account, the ledger's slots follow this header, and the",
        "recipients follow those: see `PolicyAccount`."
      ],
      "serialization": "bytemuck",
      "repr": {
        "kind": "c"
      },
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "version",
            "type": "u8"
          },
          {
            "name": "paused",
            "type": "u8"
          },
          {
            "name": "refunds",
            "type": "u8"
          },
          {
            "name": "assetKind",
            "docs": [
              "0 for SOL, 1 for the token below."
            ],
            "type": "u8"
          },
          {
            "name": "index",
            "type": "u32"
          },
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "agent",
            "type": "pubkey"
          },
          {
            "name": "revision",
            "docs": [
              "Rises with each edit that a stale one could undo."
            ],
            "type": "u64"
          },
          {
            "name": "createdSlot",
            "docs": [
              "How far back a node's history must reach to hold every payment."
            ],
            "type": "u64"
          },
          {
            "name": "limits",
            "type": {
              "defined": {
                "name": "limits"
              }
            }
          },
          {
            "name": "ring",
            "type": {
              "defined": {
                "name": "ring"
              }
            }
          },
          {
            "name": "token",
            "type": {
              "defined": {
                "name": "token"
              }
            }
          },
          {
            "name": "symbol",
            "type": {
              "array": [
                "u8",
                15
              ]
            }
          },
          {
            "name": "decimals",
            "type": "u8"
          },
          {
            "name": "aliases",
            "type": {
              "array": [
                "u8",
                64
              ]
            }
          }
        ]
      }
    },
    {
      "name": "policyClosed",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "policy",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "policyCreated",
      "docs": [
        "`mint` is absent for SOL."
      ],
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "agent",
            "type": "pubkey"
          },
          {
            "name": "mint",
            "type": {
              "option": "pubkey"
            }
          },
          {
            "name": "settings",
            "type": {
              "defined": {
                "name": "settings"
              }
            }
          }
        ]
      }
    },
    {
      "name": "policyGrown",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "capacity",
            "type": "u16"
          }
        ]
      }
    },
    {
      "name": "policySet",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "settings",
            "type": {
              "defined": {
                "name": "settings"
              }
            }
          }
        ]
      }
    },
    {
      "name": "recipientAdded",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "address",
            "type": "pubkey"
          },
          {
            "name": "name",
            "type": "string"
          }
        ]
      }
    },
    {
      "name": "recipientRemoved",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "address",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "request",
      "docs": [
        "What an agent asks for."
      ],
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "id",
            "type": {
              "defined": {
                "name": "paymentId"
              }
            }
          },
          {
            "name": "recipient",
            "docs": [
              "A wallet, also when the asset is a token."
            ],
            "type": "pubkey"
          },
          {
            "name": "amount",
            "docs": [
              "In base units."
            ],
            "type": "u64"
          },
          {
            "name": "checkedThrough",
            "docs": [
              "The caller has established that the id is not among the policy's first this many payments."
            ],
            "type": "u64"
          },
          {
            "name": "destinationBump",
            "docs": [
              "The bump of the recipient's associated token account. Unused for SOL."
            ],
            "type": "u8"
          }
        ]
      }
    },
    {
      "name": "resumed",
      "docs": [
        "`account` is a vault or a policy."
      ],
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "account",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "revoked",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "id",
            "type": {
              "defined": {
                "name": "paymentId"
              }
            }
          },
          {
            "name": "by",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "ring",
      "docs": [
        "The ring's bookkeeping. Its slots lie after the policy's header."
      ],
      "serialization": "bytemuck",
      "repr": {
        "kind": "c"
      },
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "count",
            "docs": [
              "Payments ever made."
            ],
            "type": "u64"
          },
          {
            "name": "spent",
            "docs": [
              "Their sum."
            ],
            "type": "u64"
          },
          {
            "name": "capacity",
            "type": "u16"
          },
          {
            "name": "len",
            "docs": [
              "The entries held: the last `len` of `count`. After growth this is below the capacity."
            ],
            "type": "u16"
          },
          {
            "name": "padding",
            "type": "u32"
          }
        ]
      }
    },
    {
      "name": "role",
      "docs": [
        "What a key other than the owner's may do."
      ],
      "type": {
        "kind": "enum",
        "variants": [
          {
            "name": "guardian"
          },
          {
            "name": "approver"
          },
          {
            "name": "attester"
          },
          {
            "name": "pendingOwner"
          }
        ]
      }
    },
    {
      "name": "roleAdded",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "role",
            "type": {
              "defined": {
                "name": "role"
              }
            }
          },
          {
            "name": "key",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "roleRemoved",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "role",
            "type": {
              "defined": {
                "name": "role"
              }
            }
          },
          {
            "name": "key",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "settings",
      "docs": [
        "What the owner can change with `set_policy`."
      ],
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "limits",
            "type": {
              "defined": {
                "name": "limits"
              }
            }
          },
          {
            "name": "refunds",
            "docs": [
              "Whether the agent may refund the vault's orders."
            ],
            "type": "bool"
          },
          {
            "name": "aliases",
            "docs": [
              "Other words for the asset, separated by commas. Only clients read them."
            ],
            "type": "string"
          }
        ]
      }
    },
    {
      "name": "spent",
      "docs": [
        "A payment. `sequence` counts a policy's payments from 1."
      ],
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "policy",
            "type": "pubkey"
          },
          {
            "name": "sequence",
            "type": "u64"
          },
          {
            "name": "id",
            "type": {
              "defined": {
                "name": "paymentId"
              }
            }
          },
          {
            "name": "recipient",
            "type": "pubkey"
          },
          {
            "name": "amount",
            "type": "u64"
          }
        ]
      }
    },
    {
      "name": "token",
      "serialization": "bytemuck",
      "repr": {
        "kind": "c"
      },
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "mint",
            "type": "pubkey"
          },
          {
            "name": "program",
            "type": "pubkey"
          },
          {
            "name": "source",
            "docs": [
              "The vault's associated token account, from which the policy pays."
            ],
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "tokenAccountClosed",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "account",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "vault",
      "docs": [
        "Holds SOL, owns token accounts and names who may do what. It is never closed."
      ],
      "serialization": "bytemuck",
      "repr": {
        "kind": "c"
      },
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "version",
            "type": "u8"
          },
          {
            "name": "bump",
            "type": "u8"
          },
          {
            "name": "paused",
            "type": "u8"
          },
          {
            "name": "memberCount",
            "type": "u8"
          },
          {
            "name": "policiesCreated",
            "docs": [
              "The next policy's index. It only rises, so no policy's address is used twice."
            ],
            "type": "u32"
          },
          {
            "name": "revision",
            "docs": [
              "Rises with each change of owner, roles or pause."
            ],
            "type": "u64"
          },
          {
            "name": "creator",
            "docs": [
              "The seed of the vault's address. It confers nothing."
            ],
            "type": "pubkey"
          },
          {
            "name": "owner",
            "type": "pubkey"
          },
          {
            "name": "ownerSince",
            "docs": [
              "The revision at which the owner took over."
            ],
            "type": "u64"
          },
          {
            "name": "members",
            "type": {
              "array": [
                {
                  "defined": {
                    "name": "member"
                  }
                },
                17
              ]
            }
          }
        ]
      }
    },
    {
      "name": "vaultCreated",
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "owner",
            "type": "pubkey"
          }
        ]
      }
    },
    {
      "name": "withdrawn",
      "docs": [
        "`mint` is absent for SOL."
      ],
      "type": {
        "kind": "struct",
        "fields": [
          {
            "name": "vault",
            "type": "pubkey"
          },
          {
            "name": "mint",
            "type": {
              "option": "pubkey"
            }
          },
          {
            "name": "destination",
            "type": "pubkey"
          },
          {
            "name": "amount",
            "type": "u64"
          }
        ]
      }
    }
  ]
};
