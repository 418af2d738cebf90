/** Usage by time window, and leaks, both from the validated readings that bills are made of. */
package io.cistern.analysis;
