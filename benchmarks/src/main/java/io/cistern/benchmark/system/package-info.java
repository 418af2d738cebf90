/** The systems that are compared, each set up as its own manual advises. */
package io.cistern.benchmark.system;
