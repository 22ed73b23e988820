// node read_mcap.js indexed|streaming FILE
// Prints an MCAP file as JSON, by its authors' library and with only the schemas that the file holds.
import console from "node:console";
import { readFileSync } from "node:fs";
import { argv } from "node:process";

import { McapIndexedReader, McapStreamReader } from "@mcap/core";
import { decompress } from "fzstd";
import protobuf from "protobufjs";
import descriptor from "protobufjs/ext/descriptor/index.js";

const bytes = readFileSync(argv[3]);
const decompressHandlers = { zstd: (packed) => decompress(packed) };

async function* indexedRecords() {
  const readable = {
    size: async () => BigInt(bytes.length),
    read: async (offset, size) => bytes.subarray(Number(offset), Number(offset + size)),
  };
  const reader = await McapIndexedReader.Initialize({ readable, decompressHandlers });
  yield* [...reader.schemasById.values(), ...reader.channelsById.values(), reader.statistics];
  yield* reader.readAttachments();
  yield* reader.readMessages({ validateCrcs: true });
}

function* streamedRecords() {
  const reader = new McapStreamReader({ decompressHandlers, validateCrcs: true });
  reader.append(bytes);
  for (let record = reader.nextRecord(); record; record = reader.nextRecord()) yield record;
}

const types = new Map();
const channels = new Map();
const found = { topics: {}, attachments: {}, counted_messages: null };
for await (const record of argv[2] === "indexed" ? indexedRecords() : streamedRecords()) {
  if (record.type === "Schema") {
    const root = protobuf.Root.fromDescriptor(descriptor.FileDescriptorSet.decode(record.data));
    types.set(record.id, root.lookupType(record.name));
  } else if (record.type === "Channel") {
    channels.set(record.id, record);
  } else if (record.type === "Attachment") {
    found.attachments[record.name] = String.fromCharCode(...record.data.subarray(0, 64));
  } else if (record.type === "Statistics") {
    found.counted_messages = Number(record.messageCount);
  } else if (record.type === "Message") {
    const { topic, schemaId } = channels.get(record.channelId);
    const type = types.get(schemaId);
    const fields = type.toObject(type.decode(record.data), { longs: String, enums: String, bytes: String });
    (found.topics[topic] ??= []).push({ type: type.fullName, log_time: String(record.logTime), ...fields });
  }
}
console.log(JSON.stringify(found));
