package store

import (
	"context"
	"database/sql"

	"doorbuster/internal/shop"
)

var uploads = table[shop.UploadID, shop.Upload]{
	name:    "images",
	columns: "id, media_type, bytes",
	fields:  func(u *shop.Upload) []any { return []any{&u.ID, &u.Type, &u.Bytes} },
	key:     func(u *shop.Upload) shop.UploadID { return u.ID },
}

// AddImage stores an image, unless it is already stored.
func (db *DB) AddImage(upload shop.Upload, content []byte) error {
	return db.write(plain("INSERT INTO images (id, media_type, bytes, content) VALUES (?, ?, ?, ?) "+db.OrKeep("bytes"),
		upload.ID, upload.Type, upload.Bytes, content))
}

// Image returns an uploaded image.
func (db *DB) Image(ctx context.Context, id shop.UploadID) (mediaType string, content []byte, err error) {
	err = db.read(ctx, "SELECT media_type, content FROM images WHERE id = ?", []any{id},
		func(rows *sql.Rows) error { return rows.Scan(&mediaType, &content) })
	if err == nil && content == nil {
		err = shop.NoUpload(id)
	}
	return mediaType, content, err
}

// Uploads describes up to limit images whose ids come after the given one.
func (db *DB) Uploads(ctx context.Context, after shop.UploadID, limit int) ([]*shop.Upload, error) {
	found, err := uploads.find(ctx, db, "WHERE id > ? ORDER BY id LIMIT ?", after, limit)
	for _, upload := range found {
		upload.URL = upload.ID.URL()
	}
	return found, err
}

// DeleteImage deletes an image, and says what it was.
func (db *DB) DeleteImage(ctx context.Context, id shop.UploadID) (*shop.Upload, error) {
	upload, err := uploads.get(ctx, db, id, shop.NoUpload(id))
	if err != nil {
		return nil, err
	}
	upload.URL = id.URL()
	return upload, db.write(uploads.delete(&db.dialect, id))
}
