package app

import (
	"context"
	"time"

	"doorbuster/internal/cache"
	"doorbuster/internal/shop"
)

// A Picture is an uploaded image, ready to send. It is shared, so do not change it.
type Picture struct {
	Type    string
	Content []byte
}

func newImageCache() *cache.Cache[shop.UploadID, *Picture] {
	return cache.New[shop.UploadID](cache.Options[*Picture]{
		Bytes: 64 << 20, Size: func(p *Picture) int { return entryBytes + len(p.Content) },
		Life: time.Minute, // an image never changes, but it can be deleted through another node
	})
}

// UploadImage stores an image in the database, so that every node can serve it.
func (a *App) UploadImage(ctx context.Context, r *Request, content []byte) (shop.Upload, error) {
	upload, err := shop.NewUpload(content)
	if err != nil {
		return shop.Upload{}, err
	}
	if err := a.db.AddImage(upload, content); err != nil {
		return shop.Upload{}, err
	}
	return run(ctx, a.inventory, r, "upload image", shop.NoteUpload{Upload: upload})
}

// Image returns an uploaded image.
func (a *App) Image(ctx context.Context, id shop.UploadID) (*Picture, error) {
	if !id.Valid() {
		return nil, shop.NoUpload(id)
	}
	return a.catalog.images.Get(ctx, id, a.loadImage)
}

func (a *App) loadImage(ctx context.Context, id shop.UploadID) (*Picture, error) {
	mediaType, content, err := a.db.Image(ctx, id)
	return &Picture{Type: mediaType, Content: content}, err
}

// Uploads returns a page of the uploaded images, by id.
func (a *App) Uploads(ctx context.Context, after string, limit int) (Page[*shop.Upload], error) {
	id, err := decodeCursor(after, 1)
	if err != nil {
		return Page[*shop.Upload]{}, err
	}
	found, err := a.db.Uploads(ctx, shop.UploadID(id[0]), limit+1)
	return pageOf(found, limit, func(u *shop.Upload) string { return encodeCursor(string(u.ID)) }), err
}

// DeleteImage deletes an uploaded image, whether or not a product shows it.
func (a *App) DeleteImage(ctx context.Context, id shop.UploadID) (*shop.Upload, error) {
	if !id.Valid() {
		return nil, shop.NoUpload(id)
	}
	defer a.catalog.images.Invalidate(id)
	return a.db.DeleteImage(ctx, id)
}
