package io.cistern.billing;

import com.google.common.collect.Lists;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.column.Nanos;
import io.cistern.datastream.AnnotationRef;
import io.cistern.usage.Carried;
import io.cistern.usage.CatchUp;
import io.cistern.usage.Flag;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Read;
import io.cistern.usage.Rules;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DatumReader;

/** The stored form of a {@link Basis}: the second half of {@link #BILL}. */
public final class BasisCodec {
  /** The schema of a whole stored bill. */
  public static final Schema BILL = AvroFields.schema("bill-2.avsc");

  private static final Schema BASIS = AvroFields.inner(BILL, "basis");
  private static final Schema ACCOUNT = AvroFields.inner(BASIS, "account");
  private static final Schema EARLIER = AvroFields.inner(ACCOUNT, "earlier");
  private static final Schema USE = AvroFields.inner(BASIS, "uses");
  private static final Schema EDGE = AvroFields.inner(USE, "start");
  private static final Schema READ = AvroFields.inner(EDGE, "read");
  private static final Schema CATCH_UP = AvroFields.inner(USE, "catch_ups");
  private static final Schema FLAG = AvroFields.inner(USE, "flags");
  private static final Schema ANNOTATION = AvroFields.inner(USE, "annotations");
  private static final Schema PART = AvroFields.inner(BASIS, "parts");
  private static final Schema LINE = AvroFields.inner(PART, "lines");
  private static final Schema RELEASE = AvroFields.inner(BASIS, "release");
  private static final Schema EXTRA = AvroFields.inner(BASIS, "extras");
  private static final DatumReader<GenericRecord> READER = AvroFields.reader(BASIS);

  private BasisCodec() {}

  public static ByteBuffer encode(Basis basis) {
    Account account = basis.account();
    GenericRecord record =
        AvroFields.of(
            BASIS,
            basis.edition(),
            AvroFields.of(
                ACCOUNT,
                account.id(),
                account.name(),
                account.address(),
                account.email(),
                account.sensorIds(),
                account.tariff(),
                account.rateClass(),
                account.attributes(),
                Lists.transform(
                    account.earlier(),
                    old -> AvroFields.of(EARLIER, old.until(), old.column(), old.value()))),
            basis.termsAsOf(),
            basis.rules().changes(),
            Lists.transform(basis.uses(), BasisCodec::write),
            Lists.transform(basis.parts(), BasisCodec::write),
            basis
                .release()
                .map(
                    one ->
                        AvroFields.of(
                            RELEASE,
                            one.way(),
                            one.liters(),
                            one.code(),
                            one.source(),
                            one.signature().by(),
                            one.signature().reason(),
                            AvroFields.numbers(one.estimates()))),
            Lists.transform(
                basis.extras(),
                one ->
                    AvroFields.of(
                        EXTRA,
                        one.name(),
                        one.amount(),
                        one.signature().by(),
                        one.signature().reason())));
    return ByteBuffer.wrap(AvroFields.encode(record, false)).asReadOnlyBuffer();
  }

  static Basis decode(ByteBuffer evidence, BillingPeriod period) {
    return AvroValues.read(
        bytesOf(evidence),
        in -> {
          AvroFields basis = AvroFields.read(READER, in);
          return new Basis(
              basis.count("edition"),
              readAccount(basis.fields("account")),
              basis.time("terms_as_of"),
              Rules.of(basis.map("rules", Integer.class::cast)),
              basis.list("uses", use -> readUse(use, period)),
              basis.list("parts", BasisCodec::readPart),
              basis.optional("release", basis::fields).map(BasisCodec::readRelease),
              basis.list(
                  "extras",
                  one ->
                      new Basis.Extra(one.text("name"), one.decimal("amount"), one.signature())));
        },
        () -> "what a bill for " + period + " used");
  }

  public static byte[] bytesOf(ByteBuffer evidence) {
    byte[] bytes = new byte[evidence.capacity()];
    evidence.get(0, bytes);
    return bytes;
  }

  private static Release readRelease(AvroFields release) {
    return new Release(
        release.constant("way", Release.Way.class),
        release.decimal("liters"),
        release.constant("code", Hold.Code.class),
        release.text("source"),
        release.signature(),
        release.map("estimates", liters -> new BigDecimal(liters.toString())));
  }

  private static Account readAccount(AvroFields account) {
    return new Account(
        account.text("id"),
        account.text("name"),
        account.text("address"),
        account.text("email"),
        account.texts("sensor_ids"),
        account.text("tariff"),
        account.text("class"),
        account.map("attributes", String::valueOf),
        account.list(
            "earlier",
            old -> new Account.Earlier(old.date("until"), old.text("column"), old.text("value"))));
  }

  private static GenericRecord write(Basis.Use use) {
    MeterSpan source = use.source();
    List<Read> reads = use.boundaries();
    return AvroFields.of(
        USE,
        new TreeMap<>(source.meter().fields()),
        writeEdge(source.link().from(), source.start(), use.carried().atStart(), reads, 0),
        writeEdge(source.link().to(), source.end(), use.carried().atEnd(), reads, 1),
        use.liters(),
        use.estimated(),
        use.readings(),
        Lists.transform(
            use.catchUps(),
            one -> AvroFields.of(CATCH_UP, one.stamp(), one.value(), one.from(), one.to())),
        Lists.transform(
            use.flags(),
            flag -> AvroFields.of(FLAG, flag.kind(), flag.from(), flag.to(), flag.count())),
        Lists.transform(
            use.annotations(),
            note -> AvroFields.of(ANNOTATION, note.id(), note.version(), note.description())));
  }

  private static GenericRecord writeEdge(
      Instant link, MeterSpan.Edge edge, BigDecimal carried, List<Read> reads, int side) {
    Read read = reads.isEmpty() ? null : reads.get(side);
    return AvroFields.of(
        EDGE,
        link.equals(Nanos.MIN) || link.equals(Nanos.MAX) ? null : link,
        edge.exchange(),
        edge.adjoining().toSeconds(),
        carried,
        read == null ? null : AvroFields.of(READ, read.time(), read.value(), read.interpolated()));
  }

  private static Basis.Use readUse(AvroFields use, BillingPeriod period) {
    AvroFields start = use.fields("start");
    AvroFields end = use.fields("end");
    TimeRange link =
        new TimeRange(
            start.optional("link", start::time).orElse(Nanos.MIN),
            end.optional("link", end::time).orElse(Nanos.MAX));
    Meter meter = Meter.parse(use.map("meter", String::valueOf));
    return new Basis.Use(
        new MeterSpan(meter, link, period.range(), period.zone(), readEdge(start), readEdge(end)),
        use.decimal("liters"),
        use.decimal("estimated_liters"),
        use.count("readings"),
        Stream.of(start, end)
            .flatMap(edge -> edge.optional("read", edge::fields).stream())
            .map(
                read ->
                    new Read(read.time("time"), read.decimal("value"), read.truth("interpolated")))
            .toList(),
        new Carried(start.decimal("carried_liters"), end.decimal("carried_liters")),
        use.list(
            "catch_ups",
            one ->
                new CatchUp(
                    one.number("stamp"), one.real("value"), one.number("from"), one.number("to"))),
        use.list(
            "flags",
            flag ->
                new Flag(
                    flag.constant("kind", Flag.Kind.class),
                    flag.time("from"),
                    flag.time("to"),
                    flag.count("count"))),
        use.list(
            "annotations",
            note ->
                new AnnotationRef(
                    note.text("id"), note.count("version"), note.text("description"))));
  }

  private static MeterSpan.Edge readEdge(AvroFields edge) {
    return new MeterSpan.Edge(
        edge.constant("exchange", MeterSpan.Exchange.class),
        Duration.ofSeconds(edge.number("adjoining_seconds")));
  }

  private static GenericRecord write(Basis.Part part) {
    return AvroFields.of(
        PART,
        part.from(),
        part.to(),
        part.tariffId(),
        part.month(),
        part.days(),
        part.factor(),
        part.liters(),
        Lists.transform(part.lines(), line -> AvroFields.of(LINE, line.name(), line.amount())),
        AvroFields.numbers(part.volumes()),
        part.values());
  }

  private static Basis.Part readPart(AvroFields part) {
    return new Basis.Part(
        part.date("from"),
        part.date("to"),
        part.text("tariff_id"),
        part.count("month"),
        part.fraction("days"),
        part.fraction("factor"),
        part.fraction("liters"),
        part.list("lines", line -> new Basis.Line(line.text("name"), line.decimal("amount"))),
        part.map("volumes", AvroFields::fractionOf),
        part.map("values", String::valueOf));
  }
}
