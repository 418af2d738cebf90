package io.cistern.datastream;

/** One version of an annotation, as points and bills name it. */
public record AnnotationRef(String id, int version, String description) {}
