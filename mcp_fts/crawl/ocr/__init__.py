"""The pictures that wait for OCR: their order, their texts, and how long they will take."""
