//! A whole evaluation over gRPC: create, list the items, submit, finalise, read the summary.

use std::{env, error::Error};

use tonic::{Request, metadata::AsciiMetadataValue, transport::Channel};
use v1::{create_evaluation_request::Source, unseen_service_client::UnseenServiceClient};

// The stubs cover the whole service, of which this uses five calls.
#[allow(dead_code, clippy::all)]
mod v1 {
    tonic::include_proto!("unseen.v1");
}

/// Stands in for a model, which would be sent `item.prompt`. It recites the textbook solution for
/// the item's number of disks, so it solves classic Hanoi and next to nothing that is fresh.
fn answer(item: &v1::Item) -> String {
    fn recite(disk: i32, from: u8, to: u8, moves: &mut Vec<String>) {
        if disk > 0 {
            let spare = 3 - from - to;
            recite(disk - 1, from, spare, moves);
            moves.push(format!("[{disk}, {from}, {to}]"));
            recite(disk - 1, spare, to, moves);
        }
    }
    let mut moves = Vec::new();
    recite(item.level, 0, 2, &mut moves);
    format!("moves = [{}]", moves.join(", "))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let address = env::args().nth(1).ok_or("give the service's HOST:PORT")?;
    let bearer: Option<AsciiMetadataValue> = match env::var("UNSEEN_TOKEN") {
        Ok(token) => Some(format!("Bearer {token}").parse()?),
        Err(_) => None,
    };
    let channel = Channel::from_shared(format!("http://{address}"))?;
    let authorize = |mut request: Request<()>| {
        if let Some(bearer) = bearer.clone() {
            request.metadata_mut().insert("authorization", bearer);
        }
        Ok(request)
    };
    let mut client = UnseenServiceClient::with_interceptor(channel.connect().await?, authorize);

    let cells = ["classic", "fresh"].map(|variant| v1::Cell {
        puzzle: "hanoi".into(),
        variant: variant.into(),
        level: 8,
        items: 20,
        ..Default::default()
    });
    let request = v1::CreateEvaluationRequest {
        model: "textbook".into(),
        simulated: true,
        source: Some(Source::Spec(v1::Spec {
            cells: cells.into(),
            ..Default::default()
        })),
        ..Default::default()
    };
    let evaluation_id = client.create_evaluation(request).await?.into_inner().id;
    println!("evaluation {evaluation_id} (simulated)");

    let mut listing = v1::ListItemsRequest {
        evaluation_id: evaluation_id.clone(),
        page_size: 10,
        ..Default::default()
    };
    loop {
        let page = client.list_items(listing.clone()).await?.into_inner();
        let attempts = page.items.iter().map(|item| v1::Attempt {
            item_id: item.id.clone(),
            reply: answer(item),
            ..Default::default()
        });
        let request = v1::SubmitAttemptsRequest {
            evaluation_id: evaluation_id.clone(),
            attempts: attempts.collect(),
        };
        // The call succeeds even where some attempts are refused, so each result is checked.
        let results = client.submit_attempts(request).await?.into_inner().results;
        if let Some(refused) = results.into_iter().find(|result| result.code != 0) {
            return Err(refused.message.into());
        }
        if page.next_page_token.is_empty() {
            break;
        }
        listing.page_token = page.next_page_token;
    }

    let request = v1::FinalizeEvaluationRequest {
        evaluation_id: evaluation_id.clone(),
        ..Default::default()
    };
    client.finalize_evaluation(request).await?;
    let request = v1::GetSummaryRequest { evaluation_id, ..Default::default() };
    for point in client.get_summary(request).await?.into_inner().points {
        println!(
            "{} {} {}: {:.2} ({:.2} to {:.2})",
            point.puzzle, point.variant, point.level, point.accuracy, point.low, point.high
        );
    }
    Ok(())
}
