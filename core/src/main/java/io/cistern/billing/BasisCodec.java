package io.cistern.billing;

import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.datastream.AnnotationRef;
import io.cistern.usage.Flag;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Read;
import io.cistern.usage.Rules;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The stored form of a {@link Basis}. */
final class BasisCodec {
  private static final List<Flag.Kind> KINDS = List.of(Flag.Kind.values());

  private BasisCodec() {}

  static ByteBuffer encode(Basis basis) {
    return ByteBuffer.wrap(Wire.encode(basis, BasisCodec::write)).asReadOnlyBuffer();
  }

  static Basis decode(ByteBuffer evidence, BillingPeriod period) {
    return Wire.decode(
        bytesOf(evidence),
        in ->
            new Basis(
                readAccount(in),
                in.time(),
                readRules(in),
                in.list(use -> readUse(use, period)),
                in.list(BasisCodec::readPart)),
        () -> "what a bill for " + period + " used");
  }

  static byte[] bytesOf(ByteBuffer evidence) {
    byte[] bytes = new byte[evidence.capacity()];
    evidence.get(0, bytes);
    return bytes;
  }

  private static void write(Wire.Out out, Basis basis) throws IOException {
    writeAccount(out, basis.account());
    out.time(basis.termsAsOf());
    writeRules(out, basis.rules());
    out.list(basis.uses(), BasisCodec::writeUse);
    out.list(basis.parts(), BasisCodec::writePart);
  }

  private static void writeAccount(Wire.Out out, Account account) throws IOException {
    out.text(account.id());
    out.text(account.name());
    out.text(account.address());
    out.text(account.email());
    out.list(account.sensorIds(), Wire.Out::text);
    out.text(account.tariff());
    out.text(account.rateClass());
    out.texts(account.attributes());
  }

  private static Account readAccount(Wire.In in) throws IOException {
    return new Account(
        in.text(),
        in.text(),
        in.text(),
        in.text(),
        in.list(Wire.In::text),
        in.text(),
        in.text(),
        in.texts());
  }

  static void writeRules(Wire.Out out, Rules rules) throws IOException {
    out.number(rules.maxMissingPercent());
    out.number(rules.reverseLiters());
    out.number(rules.maxFlow());
    out.number(rules.flowSeconds());
    out.number(rules.equalSpacings());
    out.number(rules.climbingReadings());
  }

  static Rules readRules(Wire.In in) throws IOException {
    return new Rules(in.count(), in.count(), in.count(), in.count(), in.count(), in.count());
  }

  private static void writeUse(Wire.Out out, Basis.Use use) throws IOException {
    MeterSpan source = use.source();
    out.texts(source.meter().fields());
    out.optional(
        Optional.of(source.link()).filter(Predicate.not(TimeRange.ALL::equals)), Wire.Out::range);
    out.truth(source.exchangedAtStart());
    out.truth(source.exchangedAtEnd());
    out.decimal(use.liters());
    out.decimal(use.estimated());
    out.number(use.readings());
    out.list(use.boundaries(), BasisCodec::writeRead);
    out.list(use.flags(), BasisCodec::writeFlag);
    out.list(use.annotations(), BasisCodec::writeAnnotation);
  }

  private static Basis.Use readUse(Wire.In in, BillingPeriod period) throws IOException {
    Meter meter = Meter.parse(in.texts());
    TimeRange link = in.optional(Wire.In::range).orElse(TimeRange.ALL);
    return new Basis.Use(
        new MeterSpan(
            meter, link, link.intersect(period.range()), period.zone(), in.truth(), in.truth()),
        in.decimal(),
        in.decimal(),
        in.count(),
        in.list(read -> new Read(read.time(), read.decimal())),
        in.list(flag -> new Flag(KINDS.get(flag.count()), flag.time(), flag.time(), flag.count())),
        in.list(note -> new AnnotationRef(note.text(), note.count(), note.text())));
  }

  private static void writeRead(Wire.Out out, Read read) throws IOException {
    out.time(read.time());
    out.decimal(read.value());
  }

  private static void writeFlag(Wire.Out out, Flag flag) throws IOException {
    out.constant(flag.kind(), KINDS);
    out.time(flag.from());
    out.time(flag.to());
    out.number(flag.count());
  }

  private static void writeAnnotation(Wire.Out out, AnnotationRef annotation) throws IOException {
    out.text(annotation.id());
    out.number(annotation.version());
    out.text(annotation.description());
  }

  private static void writePart(Wire.Out out, Basis.Part part) throws IOException {
    out.number(part.from().toEpochDay());
    out.number(part.to().toEpochDay());
    out.text(part.tariffId());
    out.rational(part.days());
    out.rational(part.factor());
    out.decimal(part.liters());
    out.list(
        part.lines(),
        (to, line) -> {
          to.text(line.name());
          to.decimal(line.amount());
        });
  }

  private static Basis.Part readPart(Wire.In in) throws IOException {
    return new Basis.Part(
        LocalDate.ofEpochDay(in.number()),
        LocalDate.ofEpochDay(in.number()),
        in.text(),
        in.rational(),
        in.rational(),
        in.decimal(),
        in.list(line -> new Basis.Line(line.text(), line.decimal())));
  }
}
