/** Time series on the storage port: rows of segments, and how they are written, read and packed. */
package io.cistern.internal.series;
