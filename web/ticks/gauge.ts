/** What `playhall dev` shows of the prediction. */
import { Signal } from "../client/signal";

export interface Reading {
  /** Null while nothing is predicted. */
  error: number | null;
  /** Inputs that are sent, and not yet consumed. */
  ahead: number;
}

export const readings = new Signal<Reading>();
