package io.cistern.ingest.readings;

import io.cistern.ingest.stage.ParsedBlock;
import io.cistern.ingest.stage.Stage;
import io.cistern.ingest.stage.Workers;
import io.cistern.table.FileContent;
import io.cistern.table.FileLimits;
import io.cistern.table.TextBlocks;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Parses blocks of a text file. Each thread has one of its own. */
interface BlockParser {
  /** Parses whole rows, whose lines count from 1, and returns how many lines there were. */
  long parse(byte[] text, int length, boolean first, ParsedBlock out) throws IOException;

  /** Parses a file's blocks side by side, and stages them in file order. */
  static void parseAll(
      FileContent content,
      TextBlocks.Cutter cutter,
      int threads,
      Stage stage,
      Supplier<BlockParser> parsers)
      throws IOException {
    Workers workers = new Workers();
    AtomicLong taken = new AtomicLong();
    AtomicLong lines = new AtomicLong();
    try (TextBlocks blocks = new TextBlocks(content.text(), cutter)) {
      workers.run(
          content.input().size() < FileLimits.ROW_BYTES ? 1 : threads,
          () -> {
            BlockParser parser = parsers.get();
            TextBlocks.Block block = new TextBlocks.Block();
            ParsedBlock parsed = new ParsedBlock(Stage.PARTITIONS);
            while (true) {
              long number;
              synchronized (blocks) {
                if (workers.isStopped() || !blocks.next(block)) {
                  return;
                }
                number = taken.getAndIncrement();
              }
              long count = parser.parse(block.text(), block.length(), number == 0, parsed);
              if (workers.awaitTurn(number)) {
                stage.add(parsed, lines.getAndAdd(count));
                workers.endTurn();
              }
            }
          });
    }
  }
}
